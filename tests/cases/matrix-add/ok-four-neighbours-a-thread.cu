// expect: efficient
// Each thread adds four neighbouring elements of a row. One load wastes sectors, but the next three use them.
#include <cuda_runtime.h>

__global__ void add(const float* a, const float* b, float* c, int rows, int cols) {
    const int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    for (int j = 0; j < 4; ++j) {
        const int i = row * cols + first + j;
        if (first + j < cols) c[i] = a[i] + b[i];
    }
}

extern "C" void solve(const float* a, const float* b, float* c, int rows, int cols) {
    add<<<dim3((cols + 127) / 128, (rows + 7) / 8), dim3(32, 8)>>>(a, b, c, rows, cols);
}
