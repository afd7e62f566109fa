// expect: correct
// Before the guard come a reference, a pointer, a clamped load, and the copy of a partly set struct. None of them reads
// past the end, even with -G.
#include <cuda_runtime.h>

struct Pair {
    float left;
    bool has_right;
    float right;
};

__device__ Pair copy_of(Pair pair) { return pair; }

__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float& left = a[i];
    float* const sum = &c[i];
    const float clamped = b[min(i, n - 1)];
    Pair pair;
    pair.left = i < n ? left : 0.0f;
    pair.has_right = i < n && b[i] == clamped;
    if (pair.has_right) pair.right = clamped;
    const Pair copy = copy_of(pair);
    if (copy.has_right) *sum = copy.left + copy.right;
}

extern "C" void solve(const float* a, const float* b, float* c, int n) { add<<<(n + 255) / 256, 256>>>(a, b, c, n); }
