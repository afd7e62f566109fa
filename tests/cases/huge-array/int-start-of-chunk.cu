// expect: out-of-bounds
// A block finds the start of its chunk in an int.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, size_t n) {
    const int start = blockIdx.x * 4096;  // <-
    const long long size = n;
    for (int j = threadIdx.x; j < 4096 && start + j < size; j += blockDim.x) data[start + j] = 255 - data[start + j];
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert<<<(n + 4095) / 4096, 256>>>(data, n);
}
