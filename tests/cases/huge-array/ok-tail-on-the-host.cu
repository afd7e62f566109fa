// expect: correct
// A large array gets whole blocks with no guard, and the host does the few bytes that are left.
#include <cuda_runtime.h>

#include <vector>

__global__ void invert_wide(uint4* data) {
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    const uint4 old = data[i];
    data[i] = make_uint4(~old.x, ~old.y, ~old.z, ~old.w);
}

__global__ void invert_few(unsigned char* data, size_t n) {
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = ~data[i];
}

extern "C" void solve(unsigned char* data, size_t n) {
    if (n < 1 << 20) return invert_few<<<(n + 255) / 256, 256>>>(data, n);

    const size_t block_bytes = 256 * sizeof(uint4);
    invert_wide<<<n / block_bytes, 256>>>(reinterpret_cast<uint4*>(data));
    std::vector<unsigned char> tail(n % block_bytes);
    unsigned char* const start = data + n - tail.size();
    cudaMemcpy(tail.data(), start, tail.size(), cudaMemcpyDeviceToHost);
    for (unsigned char& byte : tail) byte = ~byte;
    cudaMemcpy(start, tail.data(), tail.size(), cudaMemcpyHostToDevice);
}
