// expect: correct
// The partial sums reach the second pass through a copy, and a fill pads them.
#include <cuda_runtime.h>

__global__ void sum(const float* in, float* out, int n) {
    __shared__ float sums[256];
    float value = 0;
    for (int i = blockIdx.x * 4096 + threadIdx.x; i < min(n, (blockIdx.x + 1) * 4096); i += 256) value += in[i];
    sums[threadIdx.x] = value;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

extern "C" void solve(const float* in, float* out, int n) {
    const int most = (n + 4095) / 4096;
    float* parts;
    cudaMalloc(&parts, (2 * most + 4096) * sizeof *parts);
    float* const padded = parts + most;
    for (; n > 1; in = padded) {
        const int blocks = (n + 4095) / 4096;
        sum<<<blocks, 256>>>(in, parts, in == padded ? blocks * 4096 : n);
        cudaMemset(padded, 0, (most + 4096) * sizeof *parts);
        cudaMemcpy(padded, parts, blocks * sizeof *parts, cudaMemcpyDeviceToDevice);
        n = blocks;
    }
    cudaMemcpy(out, in, sizeof *out, cudaMemcpyDeviceToDevice);
    cudaFree(parts);
}
