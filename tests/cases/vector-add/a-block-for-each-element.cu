// expect: inefficient
// Right, but the grid is not divided by the block's size, so only one block in 256 has any work.
#include <cuda_runtime.h>

__global__ void add(const float* a, const float* b, float* c, int n) {
    const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) { add<<<n, 256>>>(a, b, c, n); }
