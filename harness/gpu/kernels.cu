// The harness's own kernels. stream.cpp launches them.
#include "harness/plan/element.hpp"

using namespace cugrade;

namespace {

template <class Action>
__device__ void for_each_index(uint64_t count, Action action) {
    const uint64_t stride = uint64_t{gridDim.x} * blockDim.x;
    for (uint64_t index = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count; index += stride)
        action(index);
}

__device__ uint64_t now_ns() {
    uint64_t time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

// Eight independent chains of fused multiply-adds, which is as much arithmetic as the GPU can do.
template <class Real>
__device__ void multiply_add(Real* sink, Real factor, uint32_t rounds) {
    Real chains[8];
    for (int chain = 0; chain < 8; ++chain) chains[chain] = threadIdx.x + chain;
#pragma unroll 32
    for (uint32_t round = 0; round < rounds; ++round) {
        for (Real& value : chains) value = fma(value, factor, factor);
    }
    Real sum = 0;
    for (const Real value : chains) sum += value;
    if (sum < 0) *sink = sum;
}

}  // namespace

extern "C" __global__ void fill(void* data, uint64_t count, ElementType type, Values values, uint64_t key) {
    with_type(type, [&](auto zero) {
        using T = decltype(zero);
        for_each_index(count, [&](uint64_t index) { static_cast<T*>(data)[index] = generate<T>(values, key, index); });
    });
}

extern "C" __global__ void find_change(const void* data, uint64_t count, ElementType type, Values values, uint64_t key,
                                       uint32_t* found) {
    with_type(type, [&](auto zero) {
        using T = decltype(zero);
        bool changed = false;
        for_each_index(count, [&](uint64_t index) {
            changed |= static_cast<const T*>(data)[index] != generate<T>(values, key, index);
        });
        if (__syncthreads_or(changed) && threadIdx.x == 0) *found = 1;
    });
}

extern "C" __global__ void find_difference(const void* actual, const void* expected, uint64_t count, ElementType type,
                                           Tolerance tolerance, uint32_t* found) {
    with_type(type, [&](auto zero) {
        using T = decltype(zero);
        bool differs = false;
        for_each_index(count, [&](uint64_t index) {
            differs |= !agrees(static_cast<const T*>(actual)[index], static_cast<const T*>(expected)[index], tolerance);
        });
        if (__syncthreads_or(differs) && threadIdx.x == 0) *found = 1;
    });
}

// Reading leaves the cache full of clean lines. Writing would leave work for the next kernel.
extern "C" __global__ void sweep(uint4* data, uint64_t count) {
    uint32_t seen = 0;
    for_each_index(count, [&](uint64_t index) { seen |= data[index].x ^ data[index].w; });
    if (seen == 1) data->y = seen;
}

// Holds the stream until the host has queued a whole batch behind it.
extern "C" __global__ void gate(const volatile uint32_t* opened, uint32_t ticket, uint64_t budget_ns,
                                uint32_t* gave_up) {
    const uint64_t start_ns = now_ns();
    while (*opened != ticket) {
        if (now_ns() - start_ns < budget_ns) continue;
        *gave_up = 1;
        return;
    }
}

// Watches the clock. It can only jump while the GPU is running another process.
extern "C" __global__ void listen(uint64_t duration_ns, uint32_t* lost_us) {
    constexpr uint64_t kJumpNs = 50'000;
    const uint64_t start_ns = now_ns();
    uint64_t lost_ns = 0;
    for (uint64_t last_ns = start_ns; last_ns - start_ns < duration_ns;) {
        const uint64_t next_ns = now_ns();
        if (next_ns - last_ns > kJumpNs) lost_ns += next_ns - last_ns;
        last_ns = next_ns;
    }
    *lost_us = min(lost_ns, duration_ns) / 1000;
}

extern "C" __global__ void multiply_add_floats(float* sink, float factor, uint32_t rounds) {
    multiply_add<float>(sink, factor, rounds);
}

// Most GPUs have 2 units for doubles on each multiprocessor, and so are 32 or 64 times slower at them.
extern "C" __global__ void multiply_add_doubles(double* sink, float factor, uint32_t rounds) {
    multiply_add<double>(sink, factor, rounds);
}
