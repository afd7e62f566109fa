// Leaves out most turns of one warp's long loops, and lets the turns that run count for them.
//
// Three turns show which integers change by a fixed step, and so how many turns are left. Some turns then run with a
// higher weight, and the integers jump ahead. Values that depend on data stay as they are. Every warp of a block
// decides alike in a loop that they all share, so they still meet at its barriers.
#pragma once

#include "harness/sim/cost/block_meter.hpp"
#include "harness/sim/execute/machine.hpp"

namespace cugrade::sim {

class LoopSkipper {
public:
    // Before each instruction. `starting` is the loop whose head it is, if any. Returns the instruction's weight.
    uint64_t on_instruction(const Context& context, uint32_t pc, const Loop* starting, LaneMask lanes,
                            BlockMeter& meter) {
        while (!running_.empty() && running_.back().is_left(context.frame, pc)) {
            weight_ /= running_.back().factor;
            running_.pop_back();
        }
        if (starting != nullptr && !starting->exit_tests.empty()) begin_turn(context, *starting, lanes, meter);
        return weight_;
    }

private:
    using Values = std::vector<PerLane<uint64_t>>;  // By the loop's counter.

    struct Running {
        const Loop* loop;
        uint32_t frame;
        uint64_t turn = 0;        // With those that were left out.
        uint64_t first_look = 0;  // The turn from which the counters are watched.
        LaneMask lanes = 0;
        Values values;
        Values steps;
        std::vector<bool> is_regular;
        uint64_t factor = 1;         // Above 1 in the turns that count for others.
        BlockMeter::Progress start;  // Of those turns.

        bool is_left(uint32_t in_frame, uint32_t pc) const {
            return in_frame == frame && (pc < loop->head || pc >= loop->end);
        }
    };

    void begin_turn(const Context& context, const Loop& loop, LaneMask lanes, BlockMeter& meter);
    static void watch_counters(const Context& context, Running& running);
    static uint64_t turns_left(const Running& running);
    static void jump(const Context& context, const Running& running, uint64_t window, uint64_t times);

    std::vector<Running> running_;  // The innermost last.
    uint64_t weight_ = 1;
};

}  // namespace cugrade::sim
