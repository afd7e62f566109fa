// host_mistakes NAME makes that mistake, at the line that ends in its name. host_mistakes none prints "ok".
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int kCount = 1000;

struct Padded {
    char tag;
    double value;
};

__global__ void twice(const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < kCount) out[i] = 2 * in[i];  // unset
}
__global__ void add_up(int* sum) { atomicAdd(sum, 1); }  // unset-sum
__global__ void tag(Padded* items) { items[threadIdx.x] = {'a', 1}; }
__global__ void use_shared(float* out) {
    extern __shared__ float cells[];
    cells[0] = 1;
    *out = cells[0];
}

int main(int count, char** words) {
    const auto is = [&](const char* name) { return strcmp(words[1], name) == 0; };
    static float host[kCount];
    float *in, *out, *managed;
    int* sum;
    Padded *items, copies[8];
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMalloc(&items, sizeof copies);
    cudaMallocManaged(&managed, sizeof host);
    cudaMallocManaged(&sum, 2 * sizeof(int));

    const size_t sent = is("short-upload") ? kCount : is("pointer-size") ? sizeof in : sizeof host;
    cudaMemcpy(in, host, sent, cudaMemcpyHostToDevice);  // short-upload
    twice<<<is("short-grid") ? 3 : 4, 256>>>(in, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);  // short-grid
    twice<<<4, 256>>>(in, in);
    if (is("short-download")) cudaMemcpy(host, in, kCount, cudaMemcpyDeviceToHost);  // short-download
    for (int part = 0; part < 4 && !is("short-download") && sent == sizeof host; ++part)
        cudaMemcpy(host + part * 250, in + part * 250, kCount, cudaMemcpyDeviceToHost);
    tag<<<1, 8>>>(items);
    cudaMemcpy(copies, items, sizeof copies, cudaMemcpyDeviceToHost);

    for (int i = 0; i < (is("half-set") ? kCount / 2 : kCount); ++i) managed[i] = 1;
    twice<<<4, 256>>>(managed, managed);
    sum[is("unset-sum") ? 0 : 1] = 0;
    add_up<<<1, 32>>>(sum + 1);

    cudaEvent_t start, end;
    float milliseconds = 0;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    use_shared<<<1, 1, is("much-shared") ? 50000 : 49152>>>(out);  // much-shared
    cudaEventRecord(end);
    if (!is("early-time")) cudaEventSynchronize(end);
    const cudaError_t timed = cudaEventElapsedTime(&milliseconds, start, end);  // early-time
    if (timed != (is("early-time") ? cudaErrorNotReady : cudaSuccess)) puts("wrong");

    const int bytes = static_cast<int>(24000U * 12000 * count * sizeof(float));
    if (is("negative-size")) cudaMalloc(&in, bytes);  // negative-size
    if (is("free-device")) free(out);                 // free-device
    if (is("delete-managed")) delete[] managed;       // delete-managed
    cudaDeviceReset();
    cudaMallocManaged(&sum, sizeof(int));
    *sum = 0;
    add_up<<<1, 1>>>(sum);  // no-wait
    if (is("no-wait")) return 0;
    cudaFree(sum);
    puts("ok");
}
