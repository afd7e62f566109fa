// expect: timeout
// The count wraps around, so from 130,561 elements on the loop never ends.
#include <cuda_runtime.h>

__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    unsigned char blocks = 1;
    while (blocks * 512 < n) ++blocks;
    add<<<blocks, 512>>>(a, b, c, n);
}
