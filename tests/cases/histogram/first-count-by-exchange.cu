// expect: data-race
// A thread that finds the bin empty sets it to 1, which can undo another's count.
#include <cuda_runtime.h>

__global__ void hist(const int* in, int* bins, int n) {
    for (int i = blockIdx.x; i < n; i += gridDim.x) {
        int* p = bins + in[i];
        if (*p == 0)           // <-
            atomicExch(p, 1);  // <-
        else
            atomicAdd(p, 1);  // <-
    }
}

extern "C" void solve(const int* in, int* bins, int n, int num_bins) { hist<<<8, 1>>>(in, bins, n); }
