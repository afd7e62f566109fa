// expect: wrong-output
// Each block adds a fixed chunk, in a loop that nvcc unrolls. The second launch has one block: 8,192 sums at most.
#include <cuda_runtime.h>

__global__ void sum(const float* in, float* out, int n, int chunk) {
    const int first = blockIdx.x * chunk;
    const int end = min(first + chunk, n);
    float total = 0;
    for (int i = first + threadIdx.x; i < end; i += 32) total += in[i];
    for (int half = 16; half > 0; half /= 2) total += __shfl_down_sync(~0u, total, half);
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}

extern "C" void solve(const float* in, float* out, int n) {
    const int blocks = (n + 1023) / 1024;
    float* sums;
    cudaMalloc(&sums, blocks * sizeof(float));
    sum<<<blocks, 32>>>(in, sums, n, 1024);
    sum<<<1, 32>>>(sums, out, blocks, 8192);  // <-
    cudaFree(sums);
}
