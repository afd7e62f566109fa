// expect: invalid-api-call|out-of-bounds
// The size of a buffer is kept in an int.
#include <cuda_runtime.h>

__global__ void invert(const unsigned char* in, unsigned char* out, size_t n) {
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 255 - in[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    const int bytes = n;
    unsigned char* copy;
    cudaMalloc(&copy, bytes);
    cudaMemcpy(copy, data, bytes, cudaMemcpyDeviceToDevice);
    invert<<<(n + 255) / 256, 256>>>(copy, data, n);
    cudaFree(copy);
}
