// expect: invalid-launch|unwritten-output
// The host keeps the size in an int, and counts the blocks from that.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, size_t n) {
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) data[i] = 255 - data[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    const int size = n;
    invert<<<(size + 255) / 256, 256>>>(data, n);  // <-
}
