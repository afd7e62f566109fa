// expect: correct
// A few blocks take tickets for chunks until none is left. The ticket has 32 bits, which is enough.
#include <cuda_runtime.h>

constexpr size_t kChunk = 16384;

__global__ void invert(unsigned char* data, size_t n, unsigned* next) {
    __shared__ unsigned ticket;
    for (;;) {
        if (threadIdx.x == 0) ticket = atomicAdd(next, 1);
        __syncthreads();
        const size_t start = ticket * kChunk;
        __syncthreads();
        if (start >= n) return;
        for (size_t i = start + threadIdx.x; i < start + kChunk && i < n; i += blockDim.x) data[i] = 255 - data[i];
    }
}

extern "C" void solve(unsigned char* data, size_t n) {
    unsigned* next;
    cudaMalloc(&next, sizeof *next);
    cudaMemset(next, 0, sizeof *next);
    invert<<<264, 256>>>(data, n, next);
    cudaFree(next);
}
