// expect: timeout
// The offset of a chunk has 32 bits, so near 2^32 elements it wraps, and the host launches for ever.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

__global__ void invert(uint8_t* data, unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) data[i] = 255 - data[i];
}

extern "C" void solve(uint8_t* data, size_t n) {
    constexpr unsigned kChunk = 1 << 28;
    for (unsigned start = 0; start < n; start += kChunk) {
        const unsigned count = std::min<size_t>(kChunk, n - start);
        invert<<<(count + 255) / 256, 256>>>(data + start, count);
    }
}
