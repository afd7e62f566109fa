// The simulated device is the same on every machine: it has the limits of a Tesla T4.
#pragma once

#include "harness/runtime/guest/protocol.hpp"

namespace cugrade::sim {

constexpr int kMultiprocessors = 40;
constexpr int kThreadsPerMultiprocessor = 1024;

protocol::DeviceFacts simulated_device();

// Blocks that fit one multiprocessor at once.
uint32_t resident_blocks(const protocol::KernelFacts& kernel, uint32_t block_size, uint32_t dynamic_shared_bytes);
// The largest block whose registers fit.
uint32_t largest_block(uint32_t registers_per_thread);

}  // namespace cugrade::sim
