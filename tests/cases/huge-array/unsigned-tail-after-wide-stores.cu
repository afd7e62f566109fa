// expect: unwritten-output
// The tail's indices are cut to 32 bits, so only the last three bytes are missed.
#include <cuda_runtime.h>

__global__ void invert_words(unsigned* words, size_t count) {
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) words[i] = ~words[i];
}

__global__ void invert_tail(unsigned char* data, unsigned first, unsigned n) {
    for (unsigned i = first; i < n; ++i) data[i] = 255 - data[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    invert_words<<<64, 256>>>(reinterpret_cast<unsigned*>(data), n / 4);
    invert_tail<<<1, 1>>>(data, n / 4 * 4, n);  // <-
}
