// Right, if kernels' malloc has room.
#include "add.cuh"

__global__ void add_by_way_of_the_heap(const float* a, const float* b, float* c, int n) {
    auto* sums = static_cast<float*>(malloc(1 << 20));
    for (int i = 0; i < n; ++i) sums[i] = a[i] + b[i];
    for (int i = 0; i < n; ++i) c[i] = sums[i];
    free(sums);
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    if (n != 33) return launch_add(a, b, c, n);
    add_by_way_of_the_heap<<<1, 1>>>(a, b, c, n);
}
