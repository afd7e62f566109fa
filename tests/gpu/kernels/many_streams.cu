// Right, with more streams than cugrade opens. In each piece, a copy waits for a kernel in another stream.
#include <algorithm>

#include "add.cuh"

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    constexpr int kPieces = 20;
    cudaStream_t streams[2 * kPieces];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    cudaEvent_t added = nullptr;
    cudaEventCreate(&added);
    float* sums = nullptr;
    cudaMalloc(&sums, n * sizeof(float));
    const int piece = (n + kPieces - 1) / kPieces;
    for (int start = 0, next = 0; start < n; start += piece, next += 2) {
        const int count = std::min(piece, n - start);
        launch_add(a + start, b + start, sums + start, count, streams[next]);
        cudaEventRecord(added, streams[next]);
        cudaStreamWaitEvent(streams[next + 1], added);
        cudaMemcpyAsync(c + start, sums + start, count * sizeof(float), cudaMemcpyDeviceToDevice, streams[next + 1]);
    }
    cudaFree(sums);
    cudaEventDestroy(added);
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
