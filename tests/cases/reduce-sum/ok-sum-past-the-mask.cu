// expect: warning barrier-divergence
// As in NVIDIA's reduction sample, eight lanes start at a distance of 16, and the lanes outside the mask give 0.
#include <cuda_runtime.h>

__device__ float warp_sum(unsigned mask, float sum) {
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(mask, sum, step);  // <-
    return sum;
}

__global__ void total(const float* in, float* out, int n) {
    __shared__ float by_warp[8];
    const int t = threadIdx.x, i = blockIdx.x * 256 + t;
    const float sum = warp_sum(~0U, i < n ? in[i] : 0.0f);
    if (t % 32 == 0) by_warp[t / 32] = sum;
    __syncthreads();
    if (t >= 8) return;
    const float all = warp_sum(0xff, by_warp[t]);
    if (t == 0) atomicAdd(out, all);
}

extern "C" void solve(const float* in, float* out, int n) { total<<<(n + 255) / 256, 256>>>(in, out, n); }
