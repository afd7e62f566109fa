// expect: correct
// One kernel fills a table for another. In a sample, the first one's missing blocks leave zeros in it.
#include <cuda_runtime.h>

constexpr size_t kChunk = 4096;

__global__ void plan(size_t* starts, size_t chunks) {
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < chunks) starts[i] = i * kChunk;
}

__global__ void invert(unsigned char* data, const size_t* starts, size_t n) {
    const size_t start = starts[blockIdx.x];
    for (size_t i = start + threadIdx.x; i < start + kChunk && i < n; i += blockDim.x) data[i] = 255 - data[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    const size_t chunks = (n + kChunk - 1) / kChunk;
    size_t* starts;
    cudaMalloc(&starts, chunks * sizeof *starts);
    cudaMemset(starts, 0, chunks * sizeof *starts);
    plan<<<(chunks + 255) / 256, 256>>>(starts, chunks);
    invert<<<chunks, 256>>>(data, starts, n);
    cudaFree(starts);
}
