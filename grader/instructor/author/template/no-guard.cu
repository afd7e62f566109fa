// expect: out-of-bounds
__global__ void saxpy(float a, const float* x, float* y, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i];  // <-
}

extern "C" void solve(float a, const float* x, float* y, int n) {
    const int blocks = (n + 255) / 256;
    saxpy<<<blocks, 256>>>(a, x, y, n);
}
