// expect: correct
// A workspace whose only pointers are in device memory: a variable leads to a table, and the table to the sums.
#include <cuda_runtime.h>

__device__ float** table;

__global__ void sum(const float* in, float* out, int n) {
    __shared__ float s[256];
    if (in == nullptr) in = *table;
    if (out == nullptr) out = *table;
    float v = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) v += in[i];
    s[threadIdx.x] = v;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}

extern "C" void solve(const float* in, float* out, int n) {
    static bool is_ready = false;
    if (!is_ready) {
        float* parts;
        float** entries;
        cudaMalloc(&parts, 1024 * sizeof(float));
        cudaMalloc(&entries, sizeof parts);
        cudaMemcpy(entries, &parts, sizeof parts, cudaMemcpyHostToDevice);
        cudaMemcpyToSymbol(table, &entries, sizeof entries);
        is_ready = true;
    }
    const int blocks = min(1024, (n + 255) / 256);
    sum<<<blocks, 256>>>(in, nullptr, n);
    sum<<<1, 256>>>(nullptr, out, blocks);
}
