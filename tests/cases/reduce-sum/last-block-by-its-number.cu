// expect: data-race
// The block with the highest number need not be the last to run, so the total that it reads may lack the others' sums.
#include <cuda_runtime.h>

__device__ float total;

__global__ void sum(const float* in, float* out, int n) {
    __shared__ float block_sum;
    if (threadIdx.x == 0) block_sum = 0;
    __syncthreads();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&block_sum, in[i]);
    __syncthreads();
    if (threadIdx.x != 0) return;
    atomicAdd(&total, block_sum);                   // <-
    if (blockIdx.x == gridDim.x - 1) *out = total;  // <-
}

extern "C" void solve(const float* in, float* out, int n) {
    const float zero = 0;
    cudaMemcpyToSymbol(total, &zero, sizeof zero);
    sum<<<(n + 255) / 256, 256>>>(in, out, n);
}
