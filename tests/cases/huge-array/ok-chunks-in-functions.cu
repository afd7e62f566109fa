// expect: correct
// Each block walks down its chunk of words, in a function that is not inlined. A recursive function does the tail.
#include <cuda_runtime.h>

struct Chunk {
    size_t first;
    size_t end;
};

__device__ __noinline__ Chunk chunk_of(unsigned block, size_t count) {
    const size_t each = (count + gridDim.x - 1) / gridDim.x;
    return {min(block * each, count), min((block + 1) * each, count)};
}

__device__ __noinline__ void invert_down(unsigned* words, Chunk chunk) {
    const long long first = chunk.first;
    for (long long i = static_cast<long long>(chunk.end) - 1 - threadIdx.x; i >= first; i -= 128) words[i] = ~words[i];
}

__device__ __noinline__ int invert_tail(unsigned char* last, int count) {
    if (count == 0) return 0;
    const int done = invert_tail(last - 1, count - 1);
    last[0] = 255 - last[0];
    return done + 1;
}

__global__ void invert(unsigned char* data, size_t n) {
    invert_down(reinterpret_cast<unsigned*>(data), chunk_of(blockIdx.x, n / 4));
    if (blockIdx.x == 0 && threadIdx.x == 0) invert_tail(data + n - 1, n % 4);
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert<<<24, 128>>>(data, n);
}
