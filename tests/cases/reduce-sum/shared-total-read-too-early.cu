// expect: data-race
// The block's last thread reads the shared total with no barrier, as if all the others had added theirs by then.
#include <cuda_runtime.h>

__global__ void sum(const float* in, float* out, int n) {
    __shared__ float total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&total, i < n ? in[i] : 0.0f);                   // <-
    if (threadIdx.x == blockDim.x - 1) atomicAdd(out, total);  // <-
}

extern "C" void solve(const float* in, float* out, int n) {
    cudaMemset(out, 0, sizeof(float));
    sum<<<(n + 255) / 256, 256>>>(in, out, n);
}
