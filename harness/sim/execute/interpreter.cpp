// Chooses which strand of a warp runs, and runs it.
#include <fmt/core.h>

#include <algorithm>

#include "harness/base/interrupt.hpp"
#include "harness/sim/execute/machine.hpp"
#include "harness/sim/execute/memory_access.hpp"

namespace cugrade::sim {
namespace {

using State = Strand::State;

constexpr uint32_t kNoRival = ~0U;

class StrandRunner {
public:
    StrandRunner(const Context& context, const Strand& strand, uint32_t rival_rank)
        : context_(context),
          registers_(context.registers),
          lanes_(strand.lanes),
          pc_(strand.at.pc),
          rival_rank_(rival_rank) {}

    void run() {
        const Instruction* const code = context_.grid.code.instructions.data();
        InstructionTally* const tallies = context_.grid.tallies.data();
        const int width = std::popcount(lanes_);
        for (;;) {
            const Instruction& instruction = code[pc_];
            ++context_.machine.steps;
            ++tallies[pc_].runs;
            tallies[pc_].lanes += width;
            const LaneMask active = instruction.guarded ? guarded_lanes(instruction) : lanes_;
            if (active == 0) {
                ++pc_;
            } else if (instruction.op < Op::Branch) {
                step(instruction, active);
                ++pc_;
            } else if (!(instruction.op == Op::Branch ? branch(instruction) : leave_or_meet(instruction, active))) {
                return;
            }
        }
    }

private:
    LaneMask guarded_lanes(const Instruction& instruction) const {
        const LaneMask unsure = registers_.undefined(instruction.guard) & lanes_;
        const LaneMask chosen = true_lanes(registers_.read(instruction.guard));
        const LaneMask active = (instruction.guard_negated ? ~chosen : chosen) & lanes_ & ~unsure;
        if (unsure == 0 || instruction.op == Op::NoteRead) return active;
        if (instruction.op == Op::Compute) {
            for_each_lane(unsure, [&](int lane) {
                const OriginId origin = used_shadow(context_, instruction, instruction.guard, lane).origin;
                registers_.set_shadow(instruction.results[0], lane,
                                      {low_bits(instruction.operation.result.bits), origin});
            });
        } else {
            report_undefined(context_, instruction, instruction.guard, unsure, Consumer::Branch);
        }
        return active;
    }

    void step(const Instruction& instruction, LaneMask active) const {
        if (instruction.op == Op::Compute) return compute(instruction, active);
        switch (instruction.op) {
            case Op::ReadSpecial: return read_special(context_, instruction, active);
            case Op::LoadKernelParameter: return load_kernel_parameter(context_, instruction, active);
            case Op::LocalAddress: return give_all(instruction, active, local_address(context_, instruction.offset));
            case Op::ActiveMask: return give_all(instruction, active, lanes_);
            case Op::IsSpace: return test_space(context_, instruction, active);
            case Op::Fetch: return fetch_texels(context_, instruction, active);
            case Op::Fence:
                return context_.machine.tell(&Checker::on_fence, context_.actor(instruction, active),
                                             instruction.block_scope);
            case Op::Nothing: return;
            default: return access_memory(context_, instruction, pc_, active);
        }
    }

    void give_all(const Instruction& instruction, LaneMask active, uint64_t value) const {
        Lanes& result = registers_.write(instruction.results[0], active);
        for_each_lane(active, [&](int lane) { set_value(result, lane, value); });
    }

    void compute(const Instruction& instruction, LaneMask active) const {
        AluCall call{nullptr, {}, active, instruction.operation.modifiers};
        LaneMask tainted = 0;
        for (int index = 0; index < kMaxSources; ++index) {
            call.sources[index] = &registers_.read(instruction.sources[index]);
            tainted |= registers_.undefined(instruction.sources[index]);
        }
        if ((tainted & active) != 0) return compute_tainted(context_, instruction, active, tainted & active);
        Lanes& result = registers_.write(instruction.results[0], active);
        if (active == context_.warp.live) {
            call.result = &result;
            return instruction.operation.function(call);
        }
        Lanes fresh = result;
        call.result = &fresh;
        instruction.operation.function(call);
        blend(result.low, fresh.low, active);
        if (instruction.operation.result.bits > 32) blend(result.high, fresh.high, active);
    }

    // These return whether the strand goes on at once.
    bool branch(const Instruction& instruction) {
        const Register condition = instruction.sources[0];
        if (const LaneMask unsure = registers_.undefined(condition) & lanes_) {
            report_undefined(context_, instruction, condition, unsure, Consumer::Branch);
        }
        const LaneMask taken = condition < 0 ? lanes_ : true_lanes(registers_.read(condition)) & lanes_;
        if (taken != 0 && taken != lanes_) {
            park(instruction.taken, taken, State::Ready);
            park(instruction.otherwise, lanes_ & ~taken, State::Ready);
            return false;
        }
        const Target target = taken != 0 ? instruction.taken : instruction.otherwise;
        Warp& warp = context_.warp;
        if (target.pc <= pc_ && --warp.budget <= 0) {
            warp.budget = Warp::kTimeout;
            return park(target, lanes_, State::Yielded);
        }
        if (target.rank >= rival_rank_ || context_.machine.steps > context_.machine.step_limit)
            return park(target, lanes_, State::Ready);
        pc_ = target.pc;
        return true;
    }

    bool leave_or_meet(const Instruction& instruction, LaneMask active) {
        if (instruction.op == Op::WarpCollective && try_collective(context_, pc_, active)) {
            ++pc_;
            return true;
        }
        park(target_at(pc_ + 1), lanes_ & ~active, State::Ready);
        switch (instruction.op) {
            case Op::Call: call(context_, pc_, active); break;
            case Op::Return: return_from_call(context_, active); break;
            case Op::Exit: exit_lanes(context_.warp, active); break;
            case Op::Barrier: park(target_at(pc_), active, State::Waiting); break;
            case Op::WarpCollective:
                park(target_at(pc_), active, State::Waiting);
                release_collectives(context_.grid, context_.block, context_.warp);
                break;
            default: refuse(instruction, active);
        }
        return false;
    }

    void refuse(const Instruction& instruction, LaneMask active) const {
        Machine& machine = context_.machine;
        const Site site = context_.site_of(instruction);
        if (instruction.op == Op::Trap) {
            const std::string message =
                context_.thread_name(first_lane(active)) + " ran into a trap, which ends the kernel.";
            return machine.stop(machine.launch_context.finding(Kind::Crash, site, message), Status::LaunchFailure);
        }
        const std::string message =
            fmt::format("The simulator cannot run `{}`.", context_.grid.code.unsupported[instruction.index]);
        machine.stop(machine.launch_context.finding(Kind::Unsupported, site, message), std::nullopt);
    }

    bool park(Target target, LaneMask lanes, State state) const {
        add_strand(context_.warp, {target, lanes, context_.frame, state});
        return false;
    }

    const Context& context_;
    const Registers registers_;
    const LaneMask lanes_;
    uint32_t pc_;
    const uint32_t rival_rank_;
};

// Deeper calls go first, so that their lanes catch up with those that did not call.
std::vector<Strand>::iterator next_strand(Warp& warp) {
    auto best = warp.strands.end();
    const auto urgency = [&](const Strand& strand) {
        return std::pair(~warp.frames[strand.frame].depth, strand.at.rank);
    };
    for (auto strand = warp.strands.begin(); strand != warp.strands.end(); ++strand) {
        if (strand->state == State::Ready && (best == warp.strands.end() || urgency(*strand) < urgency(*best)))
            best = strand;
    }
    return best;
}

void give_up(const Context& context, const Strand& strand) {
    const std::string message = fmt::format(
        "{} was still running here when {}.", context.thread_name(first_lane(strand.lanes)),
        was_interrupted() ? "the program was interrupted" : "the simulator's budget of instructions ran out");
    const Instruction* instruction = &context.grid.code.instructions[strand.at.pc];
    while (instruction->site == 0 && instruction->op < Op::Branch) ++instruction;
    context.machine.stop(context.machine.launch_context.finding(Kind::Timeout, context.site_of(*instruction), message),
                         std::nullopt);
}

}  // namespace

void add_strand(Warp& warp, Strand strand) {
    if (strand.lanes == 0) return;
    for (Strand& other : warp.strands) {
        const bool both_wait = other.state == State::Waiting && strand.state == State::Waiting;
        const bool neither_waits = other.state != State::Waiting && strand.state != State::Waiting;
        if (other.at.pc != strand.at.pc || other.frame != strand.frame || !(both_wait || neither_waits)) continue;
        other.lanes |= strand.lanes;
        return;
    }
    warp.strands.push_back(strand);
}

void exit_lanes(Warp& warp, LaneMask lanes) {
    warp.live &= ~lanes;
    for (Frame& frame : warp.frames) frame.lanes &= ~lanes;
}

bool run_warp(Grid& grid, Block& block, Warp& warp) {
    while (!grid.machine.stopped) {
        const auto chosen = next_strand(warp);
        if (chosen == warp.strands.end()) {
            if (release_collectives(grid, block, warp)) continue;
            break;
        }
        const Strand strand = *chosen;
        warp.strands.erase(chosen);
        const Context context(grid, block, warp, strand.frame);
        if (grid.machine.steps > grid.machine.step_limit || was_interrupted()) {
            give_up(context, strand);
            break;
        }
        uint32_t rival_rank = kNoRival;
        for (const Strand& other : warp.strands) {
            if (other.state == State::Ready && other.frame == strand.frame)
                rival_rank = std::min(rival_rank, other.at.rank);
        }
        StrandRunner(context, strand, rival_rank).run();
    }
    bool looping = false;
    for (Strand& strand : warp.strands) {
        if (strand.state != State::Yielded) continue;
        strand.state = State::Ready;
        looping = true;
    }
    return looping;
}

}  // namespace cugrade::sim
