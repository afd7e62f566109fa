// expect: unwritten-output
// n is cut to an int on its way into the kernel.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, int n) {
    const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) data[i] = 255 - data[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert<<<(n + 255) / 256, 256>>>(data, n);  // <-
}
