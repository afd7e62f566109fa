// Doubles its input. `loop` chooses a host loop that ends in a small case, and runs out of time in a big one.
#include <cuda_runtime.h>
#include <unistd.h>

__global__ void twice(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}

extern "C" void solve(const float* in, float* out, int n, int loop) {
    twice<<<(n + 255) / 256, 256>>>(in, out, n);
    cudaDeviceSynchronize();
    const bool never_ends = n > 10000;
    // These are wrong.
    while (loop == 0 && never_ends) sleep(1);
    while (loop == 1 && never_ends) twice<<<1, 1>>>(in, out, 1);
    while (loop == 2 && never_ends) {
        cudaDeviceSynchronize();
        usleep(1000);
    }
    // These are only slow.
    for (int i = 0; loop == 3 && i < n; ++i) twice<<<1, 1>>>(in + i, out + i, 1);
    if (loop == 4) usleep(n * n / 100);
}
