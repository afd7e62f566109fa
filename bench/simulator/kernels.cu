// The simulator's side of the benchmark. opencl.cpp has the same kernels, line for line.
#include "workload.hpp"

__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void matmul(const float* a, const float* b, float* c, int n) {
    __shared__ float a_tile[kTile][kTile];
    __shared__ float b_tile[kTile][kTile];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;
    float sum = 0;
    for (int base = 0; base < n; base += kTile) {
        a_tile[y][x] = a[row * n + base + x];
        b_tile[y][x] = b[(base + y) * n + col];
        __syncthreads();
        for (int step = 0; step < kTile; ++step) sum += a_tile[y][step] * b_tile[step][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

__global__ void sum(const float* a, const float* b, float* c, int n) {
    __shared__ float parts[kBlock];
    int t = threadIdx.x;
    parts[t] = a[blockIdx.x * kBlock + t];
    for (int gap = kBlock / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (t < gap) parts[t] += parts[t + gap];
    }
    if (t == 0) c[blockIdx.x] = parts[0];
}

// Each thread counts 16 values.
__global__ void histogram(const float* a, const float* b, float* c, int n) {
    __shared__ int counts[kBins];
    int t = threadIdx.x;
    counts[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * kBlock + t; i < n; i += n / 16) atomicAdd(&counts[(int)a[i]], 1);
    __syncthreads();
    atomicAdd((int*)c + t, counts[t]);
}

// The lanes of a warp take different branches, and leave the loop at different times.
__global__ void collatz(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int steps = 0;
    for (int x = a[i]; x > 1; ++steps) {
        if (x % 2 == 0) {
            for (x /= 2; x % 2 == 0; x /= 2) ++steps;
        } else {
            x = 3 * x + 1;
        }
    }
    c[i] = steps;
}

int main(int count, char** words) {
    Workload work(count, words);
    float *a, *b, *c;
    cudaMalloc(&a, work.bytes(work.a));
    cudaMalloc(&b, work.bytes(work.b));
    cudaMalloc(&c, work.bytes(work.c));
    cudaMemcpy(a, work.a.data(), work.bytes(work.a), cudaMemcpyHostToDevice);
    cudaMemcpy(b, work.b.data(), work.bytes(work.b), cudaMemcpyHostToDevice);
    if (work.name == "histogram") cudaMemset(c, 0, work.bytes(work.c));
    cudaDeviceSynchronize();
    const int n = work.n;
    work.time([&] {
        if (work.name == "add") add<<<n / kBlock, kBlock>>>(a, b, c, n);
        if (work.name == "matmul") matmul<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(a, b, c, n);
        if (work.name == "sum") sum<<<n / kBlock, kBlock>>>(a, b, c, n);
        if (work.name == "histogram") histogram<<<n / 16 / kBlock, kBlock>>>(a, b, c, n);
        if (work.name == "collatz") collatz<<<n / kBlock, kBlock>>>(a, b, c, n);
        cudaDeviceSynchronize();
    });
    cudaMemcpy(work.c.data(), c, work.bytes(work.c), cudaMemcpyDeviceToHost);
    for (float* buffer : {a, b, c}) cudaFree(buffer);
    return work.finish();
}
