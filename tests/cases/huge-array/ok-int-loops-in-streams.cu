// expect: correct
// Each of four streams has a part that an int can count, and a small grid loops over it.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) data[i] = 255 - data[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    cudaStream_t streams[4];
    const size_t part = (n + 3) / 4;
    for (int k = 3; k >= 0; --k) {
        cudaStreamCreate(&streams[k]);
        if (k * part < n) invert<<<256, 256, 0, streams[k]>>>(data + k * part, n - k * part < part ? n - k * part : part);
    }
    for (const cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
