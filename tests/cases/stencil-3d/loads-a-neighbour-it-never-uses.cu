// expect: out-of-bounds
// nvcc deletes the load of `next`, which reads past the last cell. The kernel has no name outside this file.
#include <cuda_runtime.h>

namespace {

__global__ void laplacian(const float* in, float* out, int width, int height, int depth) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, slice = width * height;
    if (i >= slice * depth) return;
    const int x = i % width, y = i / width % height, z = i / slice;
    [[maybe_unused]] const float next = __ldg(in + i + 1);  // <-
    out[i] = -6.0f * in[i] + (x > 0 ? in[i - 1] : 0) + (x < width - 1 ? in[i + 1] : 0) + (y > 0 ? in[i - width] : 0) +
             (y < height - 1 ? in[i + width] : 0) + (z > 0 ? in[i - slice] : 0) + (z < depth - 1 ? in[i + slice] : 0);
}

}  // namespace

extern "C" void solve(const float* in, float* out, int width, int height, int depth) {
    laplacian<<<(width * height * depth + 255) / 256, 256>>>(in, out, width, height, depth);
}
