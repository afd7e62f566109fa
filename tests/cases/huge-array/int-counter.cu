// expect: unwritten-output
// The counter turns negative at 2^31, which ends the loop.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, size_t n) {
    const int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {  // <-
        data[i] = 255 - data[i];
    }
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert<<<32, 128>>>(data, n);
}
