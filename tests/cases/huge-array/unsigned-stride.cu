// expect: data-race
// The stride wraps at 2^32, so that the first blocks go on to the bytes of later ones.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, size_t n) {
    const size_t stride = gridDim.x * blockDim.x;  // <-
    for (size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += stride) {
        data[i] = 255 - data[i];
    }
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert<<<(n + 191) / 192, 192>>>(data, n);
}
