// expect: unwritten-output
// The result is copied back with a count of bytes that has lost 2^32.
#include <cuda_runtime.h>

__global__ void invert(const unsigned char* in, unsigned char* out, size_t n) {
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 255 - in[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    unsigned char* result;
    cudaMalloc(&result, n);
    invert<<<(n + 255) / 256, 256>>>(data, result, n);
    const unsigned bytes = n;
    cudaMemcpy(data, result, bytes, cudaMemcpyDeviceToDevice);  // <-
    cudaFree(result);
}
