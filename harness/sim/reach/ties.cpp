#include "harness/sim/reach/ties.hpp"

#include <algorithm>

namespace cugrade::sim::reach {
namespace {

constexpr size_t kMostTies = 48;
constexpr Interval kTiedScales{-(Int128{1} << 32), Int128{1} << 32};
constexpr Interval kTiedNumbers{-kHighestAddress, kHighestAddress};

Interval scaled_and_moved(Interval range, Int128 scale, Interval by) {
    const auto [low, high] = std::minmax({range.low * scale, range.high * scale});
    return {low + by.low, high + by.high};
}

// A result of 64 bits, as scale × one source + rest.
struct Multiple {
    Int128 scale = 1;
    Interval rest;
};

std::optional<Multiple> as_multiple_of(int index, const Operation& operation, Rule rule, const Sources& sources) {
    if (operation.result.bits != 64 || index >= operation.source_count) return std::nullopt;
    const int bits = operation.sources[index].bits;
    const Value& other = *sources[1 - index];
    switch (rule.kind) {
        case Rule::Kind::Move:
        case Rule::Kind::Convert: return Multiple{};
        case Rule::Kind::Add: return Multiple{1, other.as(64, true)};
        case Rule::Kind::Multiply: {
            const Interval factor = other.as(bits, rule.is_signed || bits == 64);
            if (!factor.is_single() || !kTiedScales.holds(factor)) return std::nullopt;
            return Multiple{factor.low, operation.source_count == 3 ? sources[2]->as(64, true) : Interval{}};
        }
        case Rule::Kind::ShiftLeft: {
            const Interval count = other.as(32, false);
            if (index != 0 || !count.is_single() || count.low > 32) return std::nullopt;
            return Multiple{Int128{1} << static_cast<int>(count.low), {}};
        }
        default: return std::nullopt;
    }
}

// The amount by which the result exceeds the source that leads the tie, if that is known and nothing wraps.
std::optional<Int128> step_of_leader(const Tie& tie, int index, const Operation& operation, Rule rule,
                                     const Sources& sources) {
    if (operation.result.bits != tie.bits || index >= operation.source_count) return std::nullopt;
    if (rule.kind == Rule::Kind::Move) return 0;
    if (rule.kind != Rule::Kind::Add) return std::nullopt;
    const Interval step = sources[1 - index]->as(tie.bits, true);
    const Interval sums = scaled_and_moved(sources[index]->as(tie.bits, tie.is_signed), 1, step);
    return step.is_single() && limits_of(tie.bits, tie.is_signed).holds(sums) ? std::optional(step.low) : std::nullopt;
}

}  // namespace

std::optional<Interval> Tie::followers_for(const Value& leaders) const {
    const Interval followers = scaled_and_moved(leaders.as(bits, is_signed), scale, offset);
    return kTiedNumbers.holds(followers) ? std::optional(followers) : std::nullopt;
}

bool may_start_tie(const Instruction& instruction, Rule rule) {
    const bool scales =
        rule.kind == Rule::Kind::Multiply || rule.kind == Rule::Kind::ShiftLeft || rule.kind == Rule::Kind::Convert;
    const bool indexes_bytes = rule.kind == Rule::Kind::Add;
    return (scales || indexes_bytes) && instruction.operation.result.bits == 64;
}

void Ties::forget(Register number) {
    std::erase_if(ties_, [&](const Tie& tie) { return tie.follower == number || tie.leader == number; });
}

void Ties::compute(const Instruction& instruction, Rule rule, const Sources& sources,
                   const std::vector<Register>& copies) {
    const Operation& operation = instruction.operation;
    const Register result = instruction.results[0];
    std::vector<Tie> made;
    for (const int index : {0, 1}) {
        const Register source = instruction.sources[index];
        if (source < 0) continue;
        const std::optional<Multiple> multiple = as_multiple_of(index, operation, rule, sources);
        const int bits = operation.sources[index].bits;
        for (const Tie& tie : ties_) {
            if (tie.follower == source && tie.leader != result && multiple && bits == 64) {
                made.push_back({result, tie.leader, tie.bits, tie.is_signed, tie.scale * multiple->scale,
                                scaled_and_moved(tie.offset, multiple->scale, multiple->rest)});
            }
            if (tie.leader != source || tie.follower == result) continue;
            if (const std::optional<Int128> step = step_of_leader(tie, index, operation, rule, sources)) {
                made.push_back({tie.follower, result, tie.bits, tie.is_signed, tie.scale,
                                scaled_and_moved({*step, *step}, -tie.scale, tie.offset)});
            }
        }
        const Value& leaders = *sources[index];
        if (!multiple || !may_start_tie(instruction, rule) || leaders.is_data || leaders.buffer != 0) continue;
        for (const Register leader : index == 0 ? copies : std::vector{source}) {
            if (leader != result)
                made.push_back({result, leader, bits, rule.is_signed || bits == 64, multiple->scale, multiple->rest});
        }
    }
    forget(result);
    for (const Tie& tie : made) {
        if (kTiedScales.holds({tie.scale, tie.scale}) && kTiedNumbers.holds(tie.offset) && find(tie) == nullptr)
            ties_.push_back(tie);
    }
    if (ties_.size() > kMostTies) ties_.erase(ties_.begin(), ties_.end() - kMostTies);
}

const Tie* Ties::find(const Tie& like) const {
    const auto found = std::find_if(ties_.begin(), ties_.end(), [&](const Tie& tie) {
        return tie.follower == like.follower && tie.leader == like.leader && tie.bits == like.bits &&
               tie.is_signed == like.is_signed && tie.scale == like.scale;
    });
    return found != ties_.end() ? &*found : nullptr;
}

void Ties::join(const Ties& other) {
    std::erase_if(ties_, [&](const Tie& tie) { return other.find(tie) == nullptr; });
    for (Tie& tie : ties_) {
        const Interval offset = other.find(tie)->offset;
        tie.offset = {std::min(tie.offset.low, offset.low), std::max(tie.offset.high, offset.high)};
    }
}

bool Ties::widen(const Ties& other) {
    return std::erase_if(ties_, [&](const Tie& tie) {
               const Tie* same = other.find(tie);
               return same == nullptr || !tie.offset.holds(same->offset);
           }) > 0;
}

}  // namespace cugrade::sim::reach
