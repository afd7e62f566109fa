// expect: correct
// A fixed grid does a part and says how far it got. The host reads that, and launches again.
#include <cuda_runtime.h>

__global__ void add(const float* a, const float* b, float* c, int n, int start, int* left) {
    const int i = start + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
    if (blockIdx.x == 1234 && threadIdx.x == 0) *left = max(n - start - static_cast<int>(gridDim.x * blockDim.x), 0);
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    int* counter;
    cudaMalloc(&counter, sizeof *counter);
    for (int left = n; left > 0;) {
        cudaMemset(counter, 0, sizeof *counter);
        add<<<2048, 128>>>(a, b, c, n, n - left, counter);
        cudaMemcpy(&left, counter, sizeof left, cudaMemcpyDeviceToHost);
    }
    cudaFree(counter);
}
