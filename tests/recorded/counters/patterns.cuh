// One warp that loads from and stores to shared memory in given patterns, to pin down the rule for bank conflicts.
#pragma once

#include "patterns.hpp"

constexpr int kSlots = 512;

// A pattern has a slot, or kIdle, for each lane.
template <class T>
__global__ void follow(const int* patterns, int count, T* out) {
    __shared__ T loaded[kSlots], stored[kSlots];
    for (int slot = threadIdx.x; slot < kSlots; slot += 32) loaded[slot] = stored[slot] = out[slot];
    T value = out[0];
#pragma unroll 1
    for (int index = 0; index < count; ++index) {
        const int slot = patterns[32 * index + threadIdx.x];
        __syncthreads();
        if (slot != kIdle) stored[slot] = value = loaded[slot];  // Lanes that share a slot store the same value.
    }
    __syncthreads();
    out[threadIdx.x] = stored[threadIdx.x];
    out[32 + threadIdx.x] = value;
}
