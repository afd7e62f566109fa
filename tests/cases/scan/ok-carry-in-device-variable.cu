// expect: correct
// One block scans tile after tile. Only its last thread touches `carry`, but nvcc has every thread load it.
#include <cuda_runtime.h>

constexpr int kThreads = 1024;

__device__ float carry;

__global__ void scan(const float* in, float* out, int n) {
    __shared__ float tile[2][kThreads];
    __shared__ float before;
    const int t = threadIdx.x;
    for (int base = 0; base < n; base += kThreads) {
        const float carried = t == kThreads - 1 && base > 0 ? carry : 0.0f;
        tile[0][t] = base + t < n ? in[base + t] : 0.0f;
        __syncthreads();
        int side = 0;
        for (int step = 1; step < kThreads; step *= 2, side ^= 1) {
            tile[side ^ 1][t] = tile[side][t] + (t >= step ? tile[side][t - step] : 0.0f);
            __syncthreads();
        }
        if (t == kThreads - 1) before = carried;
        __syncthreads();
        const float sum = tile[side][t] + before;
        if (base + t < n) out[base + t] = sum;
        if (t == kThreads - 1) carry = sum;
    }
}

extern "C" void solve(const float* in, float* out, int n) { scan<<<1, kThreads>>>(in, out, n); }
