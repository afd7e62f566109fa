// Runs a launch's blocks, one at a time unless they are interleaved. More become resident only while those that run
// seem to wait for others. These are always the earliest that have not started, since right code may rely on that.
#include <algorithm>
#include <cstring>
#include <functional>

#include "harness/sim/execute/block_queue.hpp"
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

class GridRunner {
public:
    // `sample` has the numbers of the blocks to run, or is empty for all.
    GridRunner(Grid& grid, std::vector<uint64_t> sample, uint32_t most_resident_blocks)
        : grid_(grid),
          machine_(grid.machine),
          sample_(std::move(sample)),
          seed_(random_bits(machine_.order_seed, grid.launch.index)),
          queue_(sample_.empty() ? volume(grid.launch.grid) : sample_.size(), machine_.simulation, seed_),
          usual_blocks_(interleaves() ? kInterleavedBlocks : 1),
          // Blocks that started out of turn must not take the room of those that they wait for.
          most_blocks_(most_resident_blocks + (queue_.is_in_order() ? 0 : usual_blocks_)) {}

    void run() {
        for (; !machine_.stopped && !(queue_.empty() && running_.empty()); ++round_) {
            start_blocks();
            const size_t ended = std::erase_if(running_, [&](Running& running) {
                return run_block(running) && (idle_.push_back(running.block), true);
            });
            if (ended == 0 || !interleaves()) continue;
            for (Running& running : running_) running = {running.block};
        }
    }

    const std::vector<std::unique_ptr<Block>>& slots() const { return slots_; }

private:
    static constexpr size_t kInterleavedBlocks = 8;
    static constexpr size_t kPausesOfAWait = 64;  // For each warp of the block.

    struct Running {
        Block* block;
        bool has_waited = false;  // These two start again when an interleaved block ends.
        size_t pauses = 0;
    };

    bool interleaves() const { return machine_.simulation == Simulation::Interleaved; }

    // Mostly a few rounds and sometimes many, so that one warp can get far ahead of another.
    void choose_pause(Warp& warp) {
        warp.resumes_in_round = round_ + (uint64_t{1} << random_bits(seed_, pauses_++) % 7);
    }

    void start_blocks() {
        const bool all_wait = std::all_of(running_.begin(), running_.end(), std::mem_fn(&Running::has_waited));
        // The last block may wait for all the others, which should not start one in each round.
        const bool keeps_growing = machine_.simulation == Simulation::Backwards && !running_.empty();
        wanted_ = all_wait ? std::min(2 * std::max(running_.size(), keeps_growing ? wanted_ : 0), most_blocks_) : 0;
        while (running_.size() < wanted_ && !queue_.empty()) start(queue_.take_earliest());
        while (running_.size() < usual_blocks_ && !queue_.empty()) start(queue_.take_next());
    }

    void start(uint64_t place) {
        if (idle_.empty()) idle_.push_back(slots_.emplace_back(make_block(grid_, slots_.size())).get());
        Block& block = *idle_.back();
        idle_.pop_back();
        running_.push_back({&block});
        start_block(grid_, block, sample_.empty() ? place : sample_[place]);
        if (!interleaves()) return;
        for (Warp& warp : block.warps) choose_pause(warp);
    }

    // True once it has ended; false if a warp has paused, or is looping, perhaps until another block does something.
    bool run_block(Running& running) {
        Block& block = *running.block;
        const bool is_backwards = machine_.simulation == Simulation::Backwards;
        while (!machine_.stopped) {
            bool looping = false;
            bool paused = false;
            bool ran = false;
            for (size_t turn = 0; turn < block.warps.size(); ++turn) {
                Warp& warp = block.warps[is_backwards ? block.warps.size() - 1 - turn : turn];
                if (warp.resumes_in_round <= round_) {
                    const int64_t steps_before = machine_.steps;
                    looping = run_warp(grid_, block, warp) || looping;
                    ran = ran || machine_.steps != steps_before;
                    running.pauses += warp.has_paused ? 1 : 0;
                    if (std::exchange(warp.has_paused, false)) choose_pause(warp);
                }
                paused = paused || warp.resumes_in_round > round_;
            }
            if (std::none_of(block.warps.begin(), block.warps.end(), [](const Warp& warp) { return warp.live != 0; }))
                break;
            if (paused && !ran) return false;
            const bool released = !machine_.stopped && release_barriers(grid_, block);
            running.has_waited = running.has_waited || looping || running.pauses > kPausesOfAWait * block.warps.size();
            if (looping || paused) return false;
            if (!released && !machine_.stopped) report_deadlock(grid_, block);
        }
        return true;
    }

    Grid& grid_;
    Machine& machine_;
    const std::vector<uint64_t> sample_;
    const uint64_t seed_;
    BlockQueue queue_;
    const size_t usual_blocks_;
    const size_t most_blocks_;
    std::vector<std::unique_ptr<Block>> slots_;
    std::vector<Block*> idle_;
    std::vector<Running> running_;
    size_t wanted_ = 0;
    uint64_t round_ = 0;
    uint64_t pauses_ = 0;
};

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
    machine.launch_context.launch = {launch.grid, launch.block, launch.index, &kernel};
    machine.notify(&Checker::on_launch);

    const std::vector<uint64_t> sample = machine.simulation == Simulation::Sampled
                                             ? sample_blocks(volume(launch.grid), volume(launch.block))
                                             : std::vector<uint64_t>();
    GridRunner runner(grid, sample, most_resident_blocks);
    runner.run();

    machine.notify(&Checker::on_launch_end, code, std::span<const InstructionTally>(grid.tallies));
    for (const auto& block : runner.slots()) {
        for (const uint32_t variable : kernel.shared_variables)
            machine.notify(&Checker::on_release, *block->shared[variable]);
    }
}

}  // namespace cugrade::sim
