// expect: inefficient
// Right, but the sums go to the host's memory and come back, over a bus that is far slower than the GPU's memory.
#include <cuda_runtime.h>

__global__ void add(const float* a, const float* b, float* sums, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sums[i] = a[i] + b[i];
}

__global__ void copy(const float* sums, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = sums[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    float* sums = nullptr;
    cudaMallocHost(&sums, n * sizeof(float));
    add<<<(n + 255) / 256, 256>>>(a, b, sums, n);
    copy<<<(n + 255) / 256, 256>>>(sums, c, n);
    cudaDeviceSynchronize();
    cudaFreeHost(sums);
}
