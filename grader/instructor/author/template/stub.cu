__global__ void saxpy(float a, const float* x, float* y, int n) {
    const int i = 0;  // TODO: the index calculation.
    y[i] = a * x[i] + y[i];
}

extern "C" void solve(float a, const float* x, float* y, int n) {
    saxpy<<<1, 1>>>(a, x, y, n);  // TODO: the launch configuration.
}
