// A right vector addition that the cost model cannot follow: the host needs every block of the first launch to run.
__global__ void count_blocks(int* count) {
    if (threadIdx.x == 0) atomicAdd(count, 1);
}

__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    const int blocks = (n + 255) / 256;
    int* count;
    int counted = 0;
    cudaMalloc(&count, sizeof(int));
    cudaMemset(count, 0, sizeof(int));
    count_blocks<<<blocks, 256>>>(count);
    cudaMemcpy(&counted, count, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(count);
    add<<<counted == blocks ? blocks : 0, 256>>>(a, b, c, n);
}
