// expect: efficient
// Each warp draws its next piece from a counter, so a block that runs alone does all the work.
#include <cuda_runtime.h>

constexpr int kPiece = 4096;
__device__ int next_piece;

__global__ void sum(const float* in, float* out, int n) {
    const int lane = threadIdx.x % 32;
    float total = 0;
    for (;;) {
        int start = 0;
        if (lane == 0) start = atomicAdd(&next_piece, kPiece);
        start = __shfl_sync(0xffffffff, start, 0);
        if (start >= n) break;
        const int end = min(start + kPiece, n);
        for (int i = start + lane; i < end; i += 32) total += in[i];
    }
    for (int distance = 16; distance > 0; distance /= 2) total += __shfl_down_sync(0xffffffff, total, distance);
    if (lane == 0) atomicAdd(out, total);
}

extern "C" void solve(const float* in, float* out, int n) {
    const int zero = 0;
    cudaMemcpyToSymbol(next_piece, &zero, sizeof zero);
    sum<<<min(528, (n + kPiece - 1) / kPiece), 256>>>(in, out, n);
}
