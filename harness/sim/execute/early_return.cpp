// Threads that return before a barrier. That is harmless, unless the others then read what those threads would have
// written to shared memory.
#include <fmt/core.h>

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/sim/execute/machine.hpp"

namespace cugrade::sim {
namespace {

// The last condition that the two threads both tested, with different answers. Their registers still hold those.
Site where_they_parted(Grid& grid, Block& block, uint32_t exited_thread, uint32_t waiting_thread) {
    const auto answer = [&](uint32_t thread, Register condition) -> std::optional<bool> {
        const Registers registers = Context(grid, block, block.warps[thread / kWarpSize], 0).registers;
        const int lane = static_cast<int>(thread % kWarpSize);
        if (has_lane(registers.undefined(condition), lane)) return std::nullopt;
        return (registers.read(condition).low[lane] & 1) != 0;
    };
    for (uint32_t pc = grid.kernel.end; pc-- > grid.kernel.entry;) {
        const Instruction& instruction = grid.code.instructions[pc];
        if (instruction.op != Op::Branch && instruction.op != Op::Exit) continue;
        const Register condition = instruction.op == Op::Branch ? instruction.sources[0] : instruction.guard;
        const std::optional<bool> exited = answer(exited_thread, condition);
        const std::optional<bool> waiting = answer(waiting_thread, condition);
        if (exited && waiting && exited != waiting) return instruction.site;
    }
    return 0;
}

// It need not be their fault if the others wrote nothing either, if the element comes before all that the others wrote,
// or if fewer elements are missing than threads.
bool was_left_to_them(const EarlyReturn& early, uint64_t block_size, const Region& shared, uint64_t offset,
                      uint32_t element_bytes) {
    const uint64_t first_set = shared.find_byte(true, 0, shared.bytes);
    if (first_set == shared.bytes || (offset < first_set && early.first_thread != 0)) return false;
    const uint64_t unset = shared.undefined_bytes() / element_bytes;
    return unset >= early.threads || shared.bytes / element_bytes < block_size;
}

}  // namespace

void note_early_return(Grid& grid, Block& block, const Waiter& waiter, uint32_t exited_threads) {
    if (block.early_return.block == block.number) return;
    const Warp& warp = *std::find_if(block.warps.begin(), block.warps.end(),
                                     [](const Warp& candidate) { return candidate.live != candidate.present; });
    const uint32_t first_thread = warp.index * kWarpSize + first_lane(warp.present & ~warp.live);
    block.early_return = {block.number, exited_threads, first_thread,
                          where_they_parted(grid, block, first_thread, waiter.who.first_thread()), waiter.who.site};
}

void blame_early_return(const Context& context, const Region& shared, uint64_t offset, uint32_t bytes, Origin& origin) {
    const EarlyReturn& early = context.block.early_return;
    const LaunchContext& launch_context = context.machine.launch_context;
    if (early.block != context.block.number ||
        !was_left_to_them(early, volume(launch_context.launch.block), shared, offset, bytes))
        return;
    origin.source = Origin::Source::EarlyReturn;
    origin.return_site = early.site != 0 ? early.site : early.barrier_site;
    origin.description =
        fmt::format("{} left the kernel before the barrier at line {}.{} Then, at line {}, {}",
                    launch_context.launch.thread_name(early.block, early.first_thread),
                    launch_context.sites[early.barrier_site].line,
                    early.threads > 1 ? " " + count_of(early.threads - 1, "more thread") + " did the same." : "",
                    launch_context.sites[origin.site].line, origin.description);
}

}  // namespace cugrade::sim
