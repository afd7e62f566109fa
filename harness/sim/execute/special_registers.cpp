#include "harness/sim/execute/machine.hpp"
#include "harness/sim/execute/properties.hpp"

namespace cugrade::sim {
namespace {

size_t axis_of(Special special, Special x) { return static_cast<size_t>(special) - static_cast<size_t>(x); }

uint64_t uniform_value(const Context& context, Special special) {
    const LaunchCommand& launch = context.grid.launch;
    if (special <= Special::BlockSizeZ) return launch.block[axis_of(special, Special::BlockSizeX)];
    if (special <= Special::BlockZ) return context.block.index[axis_of(special, Special::BlockX)];
    if (special <= Special::GridZ) return launch.grid[axis_of(special, Special::GridX)];
    switch (special) {
        case Special::Warp: return context.warp.index;
        case Special::WarpLimit: return kThreadsPerMultiprocessor / kWarpSize;
        case Special::Multiprocessor: return context.block.number % kMultiprocessors;
        case Special::Multiprocessors: return kMultiprocessors;
        // Quick enough that a kernel which waits for a number of cycles soon has them.
        case Special::Clock: return context.machine.steps * 16;
        case Special::DynamicSharedBytes: return launch.shared_bytes;
        case Special::TotalSharedBytes: return launch.shared_bytes + launch.kernel->facts.static_shared_bytes;
        default: return 0;
    }
}

uint32_t lane_value(Special special, int lane) {
    const LaneMask below = lane_bit(lane) - 1;
    switch (special) {
        case Special::LanesEqual: return lane_bit(lane);
        case Special::LanesBelow: return below;
        case Special::LanesUpTo: return below | lane_bit(lane);
        case Special::LanesAbove: return ~(below | lane_bit(lane));
        case Special::LanesFrom: return ~below;
        default: return lane;
    }
}

}  // namespace

void read_special(const Context& context, const Instruction& instruction, LaneMask lanes) {
    const Special special = instruction.special;
    Lanes& result = context.registers.write(instruction.results[0], lanes);
    if (special <= Special::ThreadZ)
        return blend(result.low, context.warp.thread_index[axis_of(special, Special::ThreadX)], lanes);
    if (special == Special::Lane || (special >= Special::LanesEqual && special <= Special::LanesFrom)) {
        return for_each_lane(lanes, [&](int lane) { result.low[lane] = lane_value(special, lane); });
    }
    if (special == Special::Clock) context.machine.is_repeatable = false;
    const uint64_t value = uniform_value(context, special);
    if (special == Special::Clock) return for_each_lane(lanes, [&](int lane) { set_value(result, lane, value); });
    fill_lanes(result.low, static_cast<uint32_t>(value), lanes);
}

}  // namespace cugrade::sim
