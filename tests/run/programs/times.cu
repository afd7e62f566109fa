// Prints what its events and clocks measure, a name and a number in each line.
#include <cstdio>
#include <vector>

constexpr int kElements = 1 << 21;

__global__ void gather(const float* in, float* out, unsigned stride) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i * stride % kElements + i * stride / kElements];
}

__global__ void chase(const int* next, long long* cycles) {
    constexpr int kSteps = 64;
    for (int lap = 0; lap < 2; ++lap) {
        int at = 0;
        const long long start = clock64();
        for (int step = 0; step < kSteps; ++step) at = next[at];
        cycles[2] = at;
        cycles[lap] = (clock64() - start) / kSteps;
    }
}

__global__ void spin(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

template <class Work>
void print_time(const char* name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float ms = 0;
    cudaEventElapsedTime(&ms, start, stop);
    printf("%s %f\n", name, 1e3 * ms);
}

int main() {
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("multiprocessors %d\n", device.multiProcessorCount);

    std::vector<int> links(1 << 16);
    for (size_t place = 0; place < links.size(); ++place) links[place] = (place + 64) % links.size();
    int* next;
    long long *cycles, laps[2];
    cudaMalloc(&next, links.size() * sizeof(int));
    cudaMalloc(&cycles, 3 * sizeof *cycles);
    cudaMemcpy(next, links.data(), links.size() * sizeof(int), cudaMemcpyHostToDevice);
    chase<<<1, 1>>>(next, cycles);
    cudaMemcpy(laps, cycles, sizeof laps, cudaMemcpyDeviceToHost);
    printf("first-lap %lld\nsecond-lap %lld\n", laps[0], laps[1]);

    float *in, *out;
    cudaMalloc(&in, kElements * sizeof(float));
    cudaMalloc(&out, kElements * sizeof(float));
    cudaMemset(in, 0, kElements * sizeof(float));
    print_time("coalesced", [&] { gather<<<kElements / 512, 512>>>(in, out, 1); });
    print_time("strided", [&] { gather<<<kElements / 512, 512>>>(in, out, 1024); });
    print_time("ten-laps", [&] {
        for (int lap = 0; lap < 10; ++lap) gather<<<kElements / 512, 512>>>(in, out, 1);
    });

    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    print_time("one-stream", [&] {
        for (int turn = 0; turn < 2; ++turn) spin<<<1, 1, 0, streams[0]>>>(19'800'000);
    });
    print_time("two-streams", [&] {
        for (cudaStream_t stream : streams) spin<<<1, 1, 0, stream>>>(19'800'000);
    });
    for (void* buffer : {(void*)next, (void*)cycles, (void*)in, (void*)out}) cudaFree(buffer);
}
