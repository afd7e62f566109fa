// expect: correct
// A pool with one buffer for each power of two. It grows over several calls, and later calls use its buffers again.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

// The tile has four warps, which pass their sums through the library's own shared memory.
__global__ void sum(const float* in, float* out, int n) {
    __shared__ cg::block_tile_memory<128> scratch;
    const auto tile = cg::tiled_partition<128>(cg::this_thread_block(scratch));
    float v = 0;
    for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += gridDim.x * 128) v += in[i];
    v = cg::reduce(tile, v, cg::plus<float>());
    if (threadIdx.x == 0) out[blockIdx.x] = v;
}

static float* from_pool(int count) {
    static float* pool[32];
    int power = 0;
    while (1 << power < count) ++power;
    if (pool[power] == nullptr) cudaMalloc(&pool[power], sizeof(float) << power);
    return pool[power];
}

extern "C" void solve(const float* in, float* out, int n) {
    const int blocks = min(256, (n + 127) / 128);
    float* const parts = from_pool(blocks);
    sum<<<blocks, 128>>>(in, parts, n);
    sum<<<1, 128>>>(parts, out, blocks);
}
