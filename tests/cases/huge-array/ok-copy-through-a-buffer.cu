// expect: correct
// It inverts into a buffer of 4 GiB, and copies that back.
#include <cuda_runtime.h>

__global__ void invert(const unsigned char* in, unsigned char* out, size_t n) {
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 255 - in[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    unsigned char* result;
    cudaMalloc(&result, n);
    cudaMemset(result, 0, n);
    invert<<<(n + 255) / 256, 256>>>(data, result, n);
    cudaMemcpy(data, result, n, cudaMemcpyDeviceToDevice);
    cudaFree(result);
}
