// expect: unwritten-output
// The grid's height is fixed, which is enough for 4,096 rows.
#include <cuda_runtime.h>

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height, int rgb_pitch, int gray_pitch) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    const unsigned char* pixel = rgb + y * rgb_pitch + 3 * x;
    gray[y * gray_pitch + x] = 0.299f * pixel[0] + 0.587f * pixel[1] + 0.114f * pixel[2] + 0.5f;
}

extern "C" void solve(const unsigned char* rgb, unsigned char* gray, int width, int height, int rgb_pitch, int gray_pitch) {
    to_gray<<<dim3((width + 31) / 32, min((height + 7) / 8, 512)), dim3(32, 8)>>>(rgb, gray, width, height, rgb_pitch, gray_pitch);
}
