// expect: leak
// A global variable keeps the pointer, but each call overwrites it and loses the buffer before.
#include <cuda_runtime.h>

float* parts;

__global__ void sum(const float* in, float* out, int n) {
    __shared__ float s[256];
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
    const int blocks = min(1024, (n + 255) / 256);
    cudaMalloc(&parts, blocks * sizeof(float));  // <-
    sum<<<blocks, 256>>>(in, parts, n);
    sum<<<1, 256>>>(parts, out, blocks);
}
