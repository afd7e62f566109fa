// expect: correct
// A thread takes one byte from each quarter before it moves on, so its index keeps falling back without wrapping.
#include <cuda_runtime.h>

__global__ void invert(unsigned char* data, size_t n, size_t quarter) {
    const size_t stride = static_cast<size_t>(gridDim.x) * blockDim.x;
    for (size_t first = blockIdx.x * blockDim.x + threadIdx.x; first < quarter; first += stride) {
#pragma unroll 1
        for (size_t i = first; i < n; i += quarter) data[i] = ~data[i];
    }
}

extern "C" void solve(unsigned char* data, size_t n) { invert<<<128, 256>>>(data, n, (n + 3) / 4); }
