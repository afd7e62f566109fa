// expect: inefficient
// Right, but a single thread scans the totals of all the blocks.
#include <cuda_runtime.h>

constexpr int kThreads = 256;
__global__ void scan_blocks(const float* in, float* out, float* totals, int n) {
    __shared__ float partial[kThreads];
    const int t = threadIdx.x;
    const int i = blockIdx.x * kThreads + t;
    float sum = i < n ? in[i] : 0.0f;

    for (int distance = 1; distance < kThreads; distance *= 2) {
        partial[t] = sum;
        __syncthreads();
        if (t >= distance) sum += partial[t - distance];
        __syncthreads();
    }
    if (i < n) out[i] = sum;
    if (t == kThreads - 1) totals[blockIdx.x] = sum;
}

__global__ void add_offsets(float* out, const float* scanned_totals, int n) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    if (blockIdx.x > 0 && i < n) out[i] += scanned_totals[blockIdx.x - 1];
}

__global__ void scan_totals(float* totals, int blocks) {
    for (int i = 1; i < blocks; ++i) totals[i] += totals[i - 1];
}

extern "C" void solve(const float* in, float* out, int n) {
    const int blocks = (n + kThreads - 1) / kThreads;
    float* totals = nullptr;
    cudaMalloc(&totals, blocks * sizeof(float));

    scan_blocks<<<blocks, kThreads>>>(in, out, totals, n);
    if (blocks > 1) {
        scan_totals<<<1, 1>>>(totals, blocks);
        add_offsets<<<blocks, kThreads>>>(out, totals, n);
    }
    cudaFree(totals);
}
