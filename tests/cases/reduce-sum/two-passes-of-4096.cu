// expect: wrong-output
// A block sums 4,096 values, and the second pass is one block: wrong from n = 16,777,217 on.
#include <cuda_runtime.h>

__device__ float block_sum(float value) {
    __shared__ float sums[32];
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
    __syncthreads();
    value = threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0;
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
    return value;
}

__global__ void sum(const float* in, float* out, int n) {
    float value = 0;
    for (int k = 0; k < 4; ++k) {
        const int i = blockIdx.x * 4096 + k * 1024 + threadIdx.x;
        if (i < n) value += in[i];
    }
    value = block_sum(value);
    if (threadIdx.x == 0) out[blockIdx.x] = value;
}

extern "C" void solve(const float* in, float* out, int n) {
    const int blocks = (n + 4095) / 4096;
    float* parts;
    cudaMalloc(&parts, blocks * sizeof *parts);
    sum<<<blocks, 1024>>>(in, parts, n);
    sum<<<1, 1024>>>(parts, out, blocks);
    cudaFree(parts);
}
