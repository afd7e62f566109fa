// expect: wrong-output
// One block scans the totals, and it has room for 2,048 of them: wrong from n = 4,196,353 on.
#include <cuda_runtime.h>

constexpr int kTile = 2048;

__global__ void scan_tiles(const float* in, float* out, float* totals, int n) {
    __shared__ float warps[32];
    const int i = blockIdx.x * kTile + 2 * threadIdx.x;
    const int lane = threadIdx.x % 32;
    const float second = i + 1 < n ? in[i + 1] : 0;
    float sum = (i < n ? in[i] : 0) + second;
    for (int step = 1; step < 32; step *= 2) {
        const float lower = __shfl_up_sync(~0U, sum, step);
        if (lane >= step) sum += lower;
    }
    if (lane == 31) warps[threadIdx.x / 32] = sum;
    __syncthreads();
    float before = lane < threadIdx.x / 32 ? warps[lane] : 0;
    for (int step = 16; step > 0; step /= 2) before += __shfl_xor_sync(~0U, before, step);
    sum += before;
    if (i < n) out[i] = sum - second;
    if (i + 1 < n) out[i + 1] = sum;
    if (totals != nullptr && threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = sum;
}

__global__ void add_totals(float* out, const float* totals, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= kTile && i < n) out[i] += totals[i / kTile - 1];
}

extern "C" void solve(const float* in, float* out, int n) {
    const int tiles = (n + kTile - 1) / kTile;
    float* totals;
    cudaMalloc(&totals, tiles * sizeof *totals);
    scan_tiles<<<tiles, kTile / 2>>>(in, out, totals, n);
    scan_tiles<<<1, kTile / 2>>>(totals, totals, nullptr, tiles);
    add_totals<<<(n + 255) / 256, 256>>>(out, totals, n);
    cudaFree(totals);
}
