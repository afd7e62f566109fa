// Right code that comes near the mistakes of causes.cu. It prints ok.
#include <cstdio>
#include <vector>

struct Series {
    const int* on_host;  // Never used by a kernel.
    const int* values;
};

__device__ int table[32];

// As in NVIDIA's reduction sample: the lanes outside the mask give 0.
template <class T>
__global__ void sum_past_mask(const int* in, int* out) {
    if (threadIdx.x >= 8) return;
    T sum = in[threadIdx.x];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xff, sum, step);  // sum
    if (threadIdx.x == 0 && sum > 3) out[static_cast<int>(sum) % 2] = static_cast<int>(sum);
}

__global__ void bits_in_short_block(const int* in, int* out) {
    unsigned bits = 1U << in[threadIdx.x];
    unsigned top = in[threadIdx.x];
    for (int step = 16; step > 0; step /= 2) {
        bits |= __shfl_xor_sync(~0U, bits, step);
        top = max(top, __shfl_down_sync(~0U, top, step));
    }
    if (threadIdx.x == 0) atomicAdd(out, bits + top);
}

__global__ void sum_after_return(const int* in, int* out, int n) {
    if (threadIdx.x >= n) return;
    int sum = in[threadIdx.x];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
    if (threadIdx.x == 0) *out = sum;
}

// In the last turn, most lanes have left the loop. They still hold the sums of their own last turn.
__global__ void sum_in_loop(const int* in, int* out, int n) {
    for (int i = threadIdx.x; i < n; i += 32) {
        int sum = in[i % 32];
        for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
        if (threadIdx.x == 0) *out += sum;
    }
}

// Thread 0 divides by 0, and nothing comes of it.
__global__ void discarded_quotient(const int* in, int* out) {
    __shared__ int quotients[32];
    quotients[threadIdx.x] = 60 / in[threadIdx.x] + 60 % in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) *out = quotients[1] + quotients[7];
}

// The hash overflows, and the index is right.
__global__ void hashed(Series series, int* out) { *out = series.values[(series.values[3] * 2654435761U) >> 27]; }

__global__ void by_own_name(int* out) {
    table[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) *out = table[31];
}

// nvcc moves the first load behind the test, so cugrade runs this file with -G too. No load leaves `in`.
__global__ void guarded_loads(const int* in, int* out, int n) {
    const int i = threadIdx.x;
    const int clamped = in[min(i, n - 1)];
    const int chosen = i < n ? in[i] : 0;
    if (i < n && in[i] > 29) atomicAdd(out, clamped + chosen);
}

int main() {
    std::vector<int> counting(32);
    for (int i = 0; i < 32; ++i) counting[i] = i;
    int *in = nullptr, *out = nullptr;
    cudaMalloc(&in, 32 * sizeof(int));
    cudaMalloc(&out, 11 * sizeof(int));
    cudaMemcpy(in, counting.data(), 32 * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(out, 0, 11 * sizeof(int));

    sum_past_mask<int><<<1, 32>>>(in, out);
    sum_past_mask<float><<<1, 32>>>(in, out + 1);
    sum_past_mask<double><<<1, 32>>>(in, out + 2);
    sum_past_mask<long long><<<1, 32>>>(in, out + 3);
    bits_in_short_block<<<1, 5>>>(in, out + 4);
    sum_after_return<<<1, 32>>>(in, out + 5, 11);
    discarded_quotient<<<1, 32>>>(in, out + 6);
    hashed<<<1, 1>>>({counting.data(), in}, out + 7);
    by_own_name<<<1, 32>>>(out + 8);
    guarded_loads<<<1, 64>>>(in, out + 9, 32);
    sum_in_loop<<<1, 32>>>(in, out + 10, 37);

    std::vector<int> got(11);
    cudaMemcpy(got.data(), out, 11 * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(out);
    const bool is_right = got == std::vector<int>{28, 28, 28, 28, 35, 55, 72, 27, 31, 122, 506};
    puts(is_right ? "ok" : "wrong");
    return is_right ? 0 : 1;
}
