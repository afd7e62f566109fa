// How many blocks fit a multiprocessor at one time.
#pragma once

#include "harness/plan/device_model.hpp"
#include "harness/plan/estimate.hpp"
#include "harness/runtime/guest/protocol.hpp"

namespace cugrade::sim {

constexpr uint32_t kRegistersPerMultiprocessor = 65536;
constexpr uint32_t kMostThreadsInBlock = 1024;

Occupancy occupancy_of(const DeviceModel& model, const protocol::KernelFacts& kernel, uint32_t block_size,
                       uint32_t dynamic_shared_bytes);
// The largest block whose registers fit.
uint32_t largest_block(uint32_t registers_per_thread);

}  // namespace cugrade::sim
