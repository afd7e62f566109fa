// expect: data-race
// The stride overflows, since the grid has a thread for each byte.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, size_t n) {
    const int stride = gridDim.x * blockDim.x;  // <-
    for (size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += stride) {
        data[i] = 255 - data[i];
    }
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert<<<(n + 255) / 256, 256>>>(data, n);
}
