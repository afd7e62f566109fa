// Kernels as a course would have them. Each takes one input and one output.
#pragma once

#include <type_traits>

__global__ void add_down_the_rows(const float* in, float* out, int rows, int cols) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) out[row * cols + col] = in[row * cols + col] + in[(rows + row) * cols + col];
}

__global__ void add_vectors(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] + in[2048 + i];
}

template <int kPadding>
__global__ void transpose(const float* in, float* out, int rows, int cols) {
    __shared__ float tile[32][32 + kPadding];
    const int x = threadIdx.x, top = blockIdx.y * 32, left = blockIdx.x * 32;
    for (int y = threadIdx.y; y < 32; y += 8) {
        if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8) {
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}

template <class T>
__global__ void gather(const T* in, T* out, int stride, int offset) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i + offset] = in[i * stride + offset];
}

__global__ void diverge(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
#pragma unroll 1
    for (int step = 0; step < i % 5; ++step) sum += in[step * n + i];
    if (i % 3 == 0) out[i] = sum;
}

__global__ void multiply(const float* in, float* out, int n) {
    const int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    if (row >= n || col >= n) return;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[row * n + k] * in[(n + k) * n + col];
    out[row * n + col] = sum;
}

// With kFlipped, the second tile is stored and read by columns.
template <bool kFlipped>
__global__ void multiply_tiles(const float* in, float* out, int n) {
    __shared__ float left[16][16], right[16][16];
    const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[y][x] = in[row * n + start + x];
        (kFlipped ? right[x][y] : right[y][x]) = in[(n + start + y) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += left[y][k] * (kFlipped ? right[x][k] : right[k][x]);
        __syncthreads();
    }
    out[row * n + col] = sum;
}

// Which elements a reduction pairs.
struct Modulo;
struct Interleaved;
struct Halves;

template <class T, class Pairing>
__global__ void reduce(const T* in, T* out) {
    __shared__ T sums[256];
    const unsigned self = threadIdx.x, size = blockDim.x;
    sums[self] = in[blockIdx.x * size + self];
    for (unsigned step = 1; step < size; step *= 2) {
        __syncthreads();
        const unsigned half = size / 2 / step, spread = 2 * step * self;
        if (std::is_same_v<Pairing, Modulo> && self % (2 * step) == 0) sums[self] += sums[self + step];
        if (std::is_same_v<Pairing, Interleaved> && spread < size) sums[spread] += sums[spread + step];
        if (std::is_same_v<Pairing, Halves> && self < half) sums[self] += sums[self + half];
    }
    if (self == 0) out[blockIdx.x] = sums[0];
}

__global__ void stencil(const float* in, float* out) {
    __shared__ float window[128 + 4];
    const int self = threadIdx.x, i = blockIdx.x * 128 + self;
    window[self] = in[i];
    if (self < 4) window[128 + self] = in[i + 128];
    __syncthreads();
    out[i] = window[self] + window[self + 2] + window[self + 4];
}

struct Particle {
    float x, y, z;
};

__global__ void lengths(const Particle* in, float* out) {
    const Particle particle = in[threadIdx.x];
    out[threadIdx.x] = particle.x * particle.x + particle.y * particle.y + particle.z * particle.z;
}
