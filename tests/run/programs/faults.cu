// Makes the mistake that its argument names. A comment marks the line that must be blamed.
#include <cassert>
#include <cstdio>
#include <cstring>

__global__ void overrun(int* data) {
    data[threadIdx.x + 1] = 1;  // overrun
}

__global__ void misalign(int* data) {
    *reinterpret_cast<int4*>(data + 1) = {1, 2, 3, 4};  // misalign
}

__global__ void race(int* data) {
    data[0] = threadIdx.x;  // race
}

__global__ void accumulate(int* data) {
    data[threadIdx.x] += 1;  // accumulate
}

__global__ void diverge(int* data) {
    data[threadIdx.x] = __shfl_sync(0xffff, 1, 0);  // diverge
}

__global__ void insist(int* data) {
    assert(data == nullptr);  // insist
}

__global__ void spin(volatile int* data) {
    for (int turn = 0; turn >= 0; turn = (turn + 1) % 1000) data[0] = turn;
}

struct Owner {
    int* data;
    ~Owner() {
        cudaFree(data);  // free-twice
    }
};

int main(int, char** words) {
    const auto asked = [&](const char* mistake) { return strcmp(words[1], mistake) == 0; };
    puts("started");
    int* data = nullptr;
    cudaMalloc(&data, 32 * sizeof(int));  // leak
    if (!asked("accumulate")) cudaMemset(data, 0, 32 * sizeof(int));
    if (asked("overrun")) overrun<<<1, 32>>>(data);
    if (asked("misalign")) misalign<<<1, 1>>>(data);
    if (asked("race")) race<<<1, 32>>>(data);
    if (asked("accumulate")) accumulate<<<1, 32>>>(data);
    if (asked("diverge")) diverge<<<1, 32>>>(data);
    if (asked("insist")) insist<<<1, 1>>>(data);
    if (asked("huge-block")) race<<<1, 2048>>>(data);  // huge-block
    if (asked("dereference")) data[0] = 1;             // dereference
    if (asked("endless-kernel") || asked("endless-host")) {
        overrun<<<1, 32>>>(data);
        cudaDeviceSynchronize();
        fputs("half way\n", stderr);
        for (volatile bool waits = asked("endless-host"); waits;) continue;
        spin<<<1, 1>>>(data);
    }
    int copy[32];
    cudaMemcpy(copy, data, sizeof copy, cudaMemcpyDeviceToHost);
    if (!asked("leak")) cudaFree(data);
    if (asked("free-twice")) Owner{data};
}
