// Right, but it sleeps in each case, so that a test can catch it running.
#include <cuda_runtime.h>
#include <unistd.h>

__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    usleep(500000);
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}
