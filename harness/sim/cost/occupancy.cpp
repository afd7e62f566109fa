#include "harness/sim/cost/occupancy.hpp"

#include <algorithm>

#include "harness/base/mapping.hpp"
#include "harness/sim/alu/operation.hpp"

namespace cugrade::sim {
namespace {

// Registers go to warps in units of 256, from four equal banks.
uint32_t warps_that_fit(uint32_t registers_per_thread) {
    return kRegistersPerMultiprocessor / 4 / round_up(uint64_t{std::max(registers_per_thread, 1U)} * kWarpSize, 256) *
           4;
}

}  // namespace

uint32_t largest_block(uint32_t registers_per_thread) {
    return std::min<uint32_t>(kMostThreadsInBlock, warps_that_fit(registers_per_thread) * kWarpSize);
}

Occupancy occupancy_of(const DeviceModel& model, const protocol::KernelFacts& kernel, uint32_t block_size,
                       uint32_t dynamic_shared_bytes) {
    const uint32_t warps = (block_size + kWarpSize - 1) / kWarpSize;
    const uint32_t most_warps = model.threads_per_multiprocessor / kWarpSize;
    const uint64_t shared_bytes =
        round_up(uint64_t{kernel.static_shared_bytes} + dynamic_shared_bytes + model.reserved_shared_bytes(),
                 model.compute_capability >= 80 ? 128 : 256);
    // In the order of OccupancyLimit.
    const std::array<uint64_t, 4> blocks = {
        most_warps / warps, model.blocks_per_multiprocessor, warps_that_fit(kernel.registers) / warps,
        uint64_t{model.shared_kib_per_multiprocessor} * 1024 / std::max<uint64_t>(shared_bytes, 1)};
    const auto* fewest = std::min_element(blocks.begin(), blocks.end());
    return {static_cast<uint32_t>(*fewest), static_cast<double>(*fewest * warps) / most_warps,
            static_cast<OccupancyLimit>(fewest - blocks.begin())};
}

}  // namespace cugrade::sim
