#include "harness/sim/execute/absent_lanes.hpp"

#include <fmt/core.h>

namespace cugrade::sim {
namespace {

// The sources in which a 0 leaves the result as it would be without them.
uint32_t addends_of(const Operation& operation) {
    if (operation.arithmetic == Arithmetic::MultiplyAdd) return 0b100;
    return operation.arithmetic == Arithmetic::Add || operation.arithmetic == Arithmetic::Merge ? 0b11 : 0;
}

// As in `if (lane < distance) sum += __shfl_down_sync(...)`, which keeps out the lanes whose values are wanted. A
// lane that has shuffled before may have left a loop, and then holds only what remains of its last turn.
bool left_with_a_value(const Context& context, const Instruction& shuffle, const AbsentLane& absent) {
    const Register source = shuffle.sources[0];
    return absent.is_in_mask && source >= 0 &&
           has_lane(context.warp.present & ~context.warp.have_shuffled, absent.lane) &&
           !has_lane(context.registers.undefined(source), absent.lane) &&
           context.registers.read(source).low[absent.lane] != 0;
}

}  // namespace

Shadow shadow_from_absent_lane(const Context& context, const Instruction& shuffle, const AbsentLane& absent) {
    LaunchContext& launch_context = context.machine.launch_context;
    const auto origin = [&](Origin::Source source) {
        return launch_context.add_origin(source, context.site_of(shuffle), [&] {
            const char* why = !has_lane(context.warp.present, absent.lane) ? "does not exist in a block of this size"
                              : absent.is_in_mask                          ? "did not take part"
                                                                           : "is not in the mask";
            return fmt::format("{} shuffled a value from lane {}, which {}", context.thread_name(absent.reader),
                               absent.lane, why);
        });
    };
    const OriginId used = origin(Origin::Source::Shuffle);
    if (absent.runs_along || left_with_a_value(context, shuffle, absent)) return {low_bits(32), used};
    const OriginId added = origin(Origin::Source::AddedZero);
    const OriginId zero = origin(Origin::Source::AbsentZero);
    launch_context.origins[zero].if_used = used;
    launch_context.origins[zero].if_added = added;
    return {low_bits(32), zero};
}

Shadow after_use(const Context& context, Shadow shadow) {
    const Origin& origin = context.machine.launch_context.origins[shadow.origin];
    if (origin.source == Origin::Source::AbsentZero) return {shadow.undefined_bits, origin.if_used};
    if (origin.source != Origin::Source::AddedZero) return shadow;
    context.machine.notify(&Checker::on_undefined, shadow.origin, Consumer::Output, Site{0}, std::string_view());
    return {};
}

AbsentOperands::AbsentOperands(const Context& context, const Instruction& instruction, int lane,
                               uint32_t undefined_sources)
    : context_(context), instruction_(instruction), undefined_(undefined_sources) {
    for (uint32_t left = undefined_sources; left != 0; left &= left - 1) {
        const int index = std::countr_zero(left);
        const OriginId id = context.registers.shadow(instruction.sources[index], lane).origin;
        const Origin& origin = context.machine.launch_context.origins[id];
        if (origin.source == Origin::Source::AbsentZero) {
            zeros_ |= 1U << index;
            zero_origin_ = id;
            if ((addends_of(instruction.operation) >> index & 1) == 0) continue;
        } else if (origin.source != Origin::Source::AddedZero) {
            continue;
        }
        harmless_ |= 1U << index;
        if (sum_origin_ == 0) sum_origin_ = origin.source == Origin::Source::AddedZero ? id : origin.if_added;
    }
}

// A copy, a conversion, or the joining of the two halves of a double.
bool AbsentOperands::is_still_zero(uint64_t result) const {
    const Operation& operation = instruction_.operation;
    if (zeros_ == 0 || zeros_ != undefined_ || operation.result.bits == 1) return false;
    if (operation.taint == Taint::Select) return true;
    for (int index = 0; index < operation.source_count; ++index) {
        if (instruction_.sources[index] >= 0 && (zeros_ >> index & 1) == 0) return false;
    }
    return (result & low_bits(operation.result.bits)) == 0;
}

Shadow AbsentOperands::zero() const { return {low_bits(instruction_.operation.result.bits), zero_origin_}; }

Shadow AbsentOperands::sum() const {
    if (harmless_ == 0) return {};
    const Shadow shadow{low_bits(instruction_.operation.result.bits), sum_origin_};
    // An undefined predicate would keep its lanes from running what it guards.
    return instruction_.operation.result.bits == 1 ? after_use(context_, shadow) : shadow;
}

}  // namespace cugrade::sim
