// Overruns past 5,000 elements only, and prints the largest size that it has been given so far.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n || n > 5000) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    static int largest = 0;
    if (n > largest) largest = n;
    printf("the largest is %d\n", largest);
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}
