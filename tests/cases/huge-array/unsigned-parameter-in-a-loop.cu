// expect: unwritten-output
// An unsigned n loses 2^32, so the loop ends early.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, unsigned n) {
    const size_t stride = static_cast<size_t>(gridDim.x) * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) data[i] = 255 - data[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert<<<64, 256>>>(data, n);  // <-
}
