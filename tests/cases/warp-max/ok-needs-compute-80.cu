// expect: correct
// __reduce_max_sync exists only from compute_80 on. It takes integers, so each float becomes one of the same order.
#include <cuda_runtime.h>

#include <climits>

__device__ int flip(int bits) { return bits < 0 ? bits ^ INT_MAX : bits; }

__global__ void row_max(const float* in, float* out, int cols) {
    int best = INT_MIN;
    for (int col = threadIdx.x; col < cols; col += 32)
        best = max(best, flip(__float_as_int(in[blockIdx.x * cols + col])));
    best = __reduce_max_sync(0xffffffff, best);
    if (threadIdx.x == 0) out[blockIdx.x] = __int_as_float(flip(best));
}

extern "C" void solve(const float* in, float* out, int rows, int cols) { row_max<<<rows, 32>>>(in, out, cols); }
