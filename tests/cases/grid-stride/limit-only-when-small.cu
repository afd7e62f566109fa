// expect: broken-rule
// The cap on blocks is forgotten on the path for large arrays.
#include <cuda_runtime.h>

__global__ void saxpy(float alpha, const float* x, float* y, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += alpha * x[i];
}

extern "C" void solve(float alpha, const float* x, float* y, int n, int max_blocks) {
    saxpy<<<n < 1 << 24 ? max_blocks : n / 256, 256>>>(alpha, x, y, n);
}
