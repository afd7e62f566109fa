// expect: unwritten-output
// The gap at the end of each row lies next to the padding, which has to stay as it is.
#include <cuda_runtime.h>

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height, int rgb_pitch,
                        int gray_pitch) {
    const int x = blockIdx.x * 32 + threadIdx.x;
    const int y = blockIdx.y * 8 + threadIdx.y;
    if (x >= width || y >= height) return;
    const unsigned char* pixel = rgb + y * rgb_pitch + 3 * x;
    gray[y * gray_pitch + x] = 0.299f * pixel[0] + 0.587f * pixel[1] + 0.114f * pixel[2];
}

extern "C" void solve(const unsigned char* rgb, unsigned char* gray, int width, int height, int rgb_pitch,
                      int gray_pitch) {
    const dim3 grid(min((width + 31) / 32, 128), (height + 7) / 8);
    to_gray<<<grid, dim3(32, 8)>>>(rgb, gray, width, height, rgb_pitch, gray_pitch);  // <-
}
