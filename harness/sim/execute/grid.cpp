// Runs a launch's blocks, one at a time. More become resident only while those that run seem to wait for others.
#include <algorithm>
#include <cstring>

#include "harness/sim/execute/sampling.hpp"

namespace cugrade::sim {
namespace {

std::unique_ptr<Block> make_block(const Grid& grid, uint32_t slot) {
    auto block = std::make_unique<Block>();
    block->slot = slot;
    block->warps.resize(grid.machine.launch_context.launch.warps_per_block());
    const uint64_t threads = volume(grid.launch.block);
    for (uint32_t thread = 0; thread < threads; ++thread) {
        Warp& warp = block->warps[thread / kWarpSize];
        const int lane = static_cast<int>(thread % kWarpSize);
        warp.index = thread / kWarpSize;
        warp.present |= lane_bit(lane);
        const Dim3 index = coordinates(thread, grid.launch.block);
        for (size_t axis = 0; axis < index.size(); ++axis) warp.thread_index[axis][lane] = index[axis];
    }
    grid.machine.steps += static_cast<int64_t>(block->warps.size()) * grid.kernel.register_count;
    block->shared.resize(grid.code.shared_variables.size());
    for (const uint32_t number : grid.kernel.shared_variables) {
        const SharedVariable& variable = grid.code.shared_variables[number];
        const uint32_t bytes = number == 0 ? grid.launch.shared_bytes : variable.bytes;
        block->shared[number] = std::make_unique<Region>(Space::Shared, bytes, variable.name);
    }
    return block;
}

void start_block(Grid& grid, Block& block, uint64_t number) {
    Machine& machine = grid.machine;
    if (machine.steps_per_block != 0) machine.step_limit = machine.steps + machine.steps_per_block;
    block.number = number;
    block.index = coordinates(number, grid.launch.grid);
    for (const uint32_t variable : grid.kernel.shared_variables)
        block.shared[variable]->make_undefined(0, block.shared[variable]->bytes);
    for (std::vector<Waiter>& arrivals : block.arrivals) arrivals.clear();
    for (Warp& warp : block.warps) {
        warp.live = warp.present;
        warp.budget = Warp::kTimeout;
        warp.frames.assign(1, {.function = &grid.kernel, .lanes = warp.live});
        warp.splits.assign(1, {target_at(grid.kernel.entry), warp.live});
        warp.registers.reserve(grid.kernel.register_count);
        enter_frame(Context(grid, block, warp, 0), warp.live);
    }
    machine.notify(&Checker::on_block, number, block.slot);
}

// True once it has ended; false if it is looping, perhaps until another block does something.
bool run_block(Grid& grid, Block& block) {
    while (!grid.machine.stopped) {
        bool looping = false;
        for (Warp& warp : block.warps) looping = run_warp(grid, block, warp) || looping;
        if (std::none_of(block.warps.begin(), block.warps.end(), [](const Warp& warp) { return warp.live != 0; }))
            break;
        const bool released = !grid.machine.stopped && release_barriers(grid, block);
        if (looping) return false;
        if (!released && !grid.machine.stopped) report_deadlock(grid, block);
    }
    return true;
}

Region pack_parameters(const FunctionCode& kernel, const std::string& arguments) {
    const Slot last = kernel.parameters.empty() ? Slot{} : kernel.parameters.back();
    Region parameters(Space::Parameter, last.offset + last.bytes, "the kernel's arguments");
    parameters.make_defined(0, parameters.bytes);
    const char* next = arguments.data();
    for (const Slot& slot : kernel.parameters) {
        std::memcpy(parameters.data + slot.offset, next, slot.bytes);
        next += slot.bytes;
    }
    return parameters;
}

}  // namespace

void run_launch(Machine& machine, const Code& code, const LaunchCommand& launch, uint32_t most_resident_blocks) {
    const FunctionCode& kernel = code.functions[launch.kernel->handle];
    Grid grid{machine,
              code,
              kernel,
              launch,
              pack_parameters(kernel, launch.arguments),
              std::vector<InstructionTally>(code.instructions.size())};
    machine.launch_context.launch = {launch.grid, launch.block, launch.index};
    machine.notify(&Checker::on_launch);

    std::vector<std::unique_ptr<Block>> slots;
    std::vector<Block*> idle;
    std::vector<Block*> running;
    const std::vector<uint64_t> sample = machine.simulation == Simulation::Sampled
                                             ? sample_blocks(volume(launch.grid), volume(launch.block))
                                             : std::vector<uint64_t>();
    const uint64_t block_count = sample.empty() ? volume(launch.grid) : sample.size();
    for (uint64_t next = 0; !machine.stopped && (next < block_count || !running.empty());) {
        const size_t wanted = std::clamp<size_t>(2 * running.size(), 1, most_resident_blocks);
        while (running.size() < wanted && next < block_count) {
            if (idle.empty()) idle.push_back(slots.emplace_back(make_block(grid, slots.size())).get());
            running.push_back(idle.back());
            idle.pop_back();
            start_block(grid, *running.back(), sample.empty() ? next : sample[next]);
            ++next;
        }
        std::erase_if(running, [&](Block* block) { return run_block(grid, *block) && (idle.push_back(block), true); });
    }

    machine.notify(&Checker::on_launch_end, code, std::span<const InstructionTally>(grid.tallies));
    for (const auto& block : slots) {
        for (const uint32_t variable : kernel.shared_variables)
            machine.notify(&Checker::on_release, *block->shared[variable]);
    }
}

}  // namespace cugrade::sim
