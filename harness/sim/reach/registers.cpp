#include "harness/sim/reach/registers.hpp"

namespace cugrade::sim::reach {

std::vector<Passed> passed_on(const std::vector<Passed>& values, Slot from, Slot to) {
    std::vector<Passed> arrived;
    for (const auto& [slot, value] : values) {
        if (slot.offset >= from.offset && slot.offset + slot.bytes <= from.offset + std::min(from.bytes, to.bytes))
            arrived.push_back({{slot.offset - from.offset + to.offset, slot.bytes}, value});
    }
    return arrived;
}

void State::set(Register number, const Value& value) {
    entries_[number] = {value, ++*versions_};
    ties_.forget(number);
}

void State::set_in_frame(Slot slot, const std::vector<Passed>& values) {
    std::erase_if(frame_, [&](const Passed& old) {
        return old.slot.offset < slot.offset + slot.bytes && slot.offset < old.slot.offset + old.slot.bytes;
    });
    frame_.insert(frame_.end(), values.begin(), values.end());
}

void State::compute(const Instruction& instruction, Rule rule) {
    const Entry& first = (*this)[instruction.sources[0]];
    const Entry& second = (*this)[instruction.sources[1]];
    const Sources sources = {&first.value, &second.value, &(*this)[instruction.sources[2]].value,
                             &(*this)[instruction.sources[3]].value};
    const bool is_copy = rule.kind == Rule::Kind::Move && instruction.sources[0] >= 0 &&
                         first.value.bits == instruction.operation.result.bits;
    std::vector<Register> copies;
    if (may_start_tie(instruction, rule) && instruction.sources[0] >= 0 && first.value.bits != 0) {
        for (size_t number = 0; number < entries_.size(); ++number) {
            if (entries_[number].version == first.version) copies.push_back(static_cast<Register>(number));
        }
    }
    ties_.compute(instruction, rule, sources, copies);
    entries_[instruction.results[0]] =
        is_copy
            ? first
            : Entry{evaluate(instruction, rule, sources), ++*versions_, &instruction, {first.version, second.version}};
}

const Value* State::added_to(Version version, const Entry& entry) const {
    if (version == 0 || entry.maker == nullptr || entry.made_from[0] != version) return nullptr;
    const Entry& second = (*this)[entry.maker->sources[1]];
    const bool is_sum = rule_for(entry.maker->operation).kind == Rule::Kind::Add;
    return is_sum && second.version == entry.made_from[1] ? &second.value : nullptr;
}

// A loop may test i, and then replace it by i + 4 before it branches.
std::optional<Value> State::recall(Register number, Version version) const {
    if ((*this)[number].version == version) return (*this)[number].value;
    for (const Entry& entry : entries_) {
        const Value* added = added_to(version, entry);
        if (added == nullptr) continue;
        const int bits = entry.maker->operation.result.bits;
        const Interval sums = entry.value.as(bits, true);
        const Interval steps = added->as(bits, true);
        return Value::between({sums.low - steps.high, sums.high - steps.low}, bits);
    }
    return std::nullopt;
}

void State::replace(Version version, const Value& value) {
    if (version == 0 || value.bits == 0) return;
    for (Entry& entry : entries_) {
        if (entry.version == version) entry.value = value;
        const Value* added = added_to(version, entry);
        if (added == nullptr) continue;
        const Value sum = evaluate(*entry.maker, {Rule::Kind::Add}, {&value, added, added, added});
        entry.value.narrow(sum.as(sum.bits, true), sum.bits, true);
    }
}

void State::narrow_followers() {
    for (const Tie& tie : ties_.all()) {
        if (const std::optional<Interval> allowed = tie.followers_for(entries_[tie.leader].value))
            entries_[tie.follower].value.narrow(*allowed, 64, true);
    }
}

bool State::assume(Register predicate, bool outcome, int depth) {
    constexpr int kDeepest = 8;
    const Entry known = (*this)[predicate];
    const Interval outcomes = known.value.as(1, false);
    if (outcomes.is_single()) return (outcomes.low == 1) == outcome;
    replace(known.version, Value::exactly(outcome ? 1 : 0, 1));
    if (known.maker == nullptr || depth > kDeepest) return true;

    const Register left = known.maker->sources[0];
    const Register right = known.maker->sources[1];
    const Rule rule = rule_for(known.maker->operation);
    if (rule.compares()) {
        std::optional<Value> lefts = recall(left, known.made_from[0]);
        std::optional<Value> rights = recall(right, known.made_from[1]);
        if (!lefts || !rights) return true;
        if (!assume_comparison(rule, known.maker->operation.sources[0].bits, outcome, *lefts, *rights)) return false;
        replace(known.made_from[0], *lefts);
        replace(known.made_from[1], *rights);
        narrow_followers();
        return true;
    }
    if ((*this)[left].version != known.made_from[0] || (*this)[right].version != known.made_from[1]) return true;
    if (rule.kind == Rule::Kind::Not) return assume(left, !outcome, depth + 1);
    if (rule.kind == Rule::Kind::And || rule.kind == Rule::Kind::Or) {
        if ((rule.kind == Rule::Kind::And) != outcome) return true;
        return assume(left, outcome, depth + 1) && assume(right, outcome, depth + 1);
    }
    return true;
}

void State::join(const State& other) {
    ties_.join(other.ties_);
    std::vector<Passed> in_both;
    for (const Passed& own : frame_) {
        for (const Passed& passed : other.frame_) {
            if (passed.slot.offset == own.slot.offset && passed.slot.bytes == own.slot.bytes)
                in_both.emplace_back(own).value.join(passed.value);
        }
    }
    frame_ = std::move(in_both);
    for (size_t number = 0; number < entries_.size(); ++number) {
        Entry& entry = entries_[number];
        entry.value.join(other.entries_[number].value);
        if (entry.version == other.entries_[number].version) continue;
        entry.version = ++*versions_;
        entry.maker = nullptr;
    }
}

bool State::widen(const State& other, bool trusts_ceilings) {
    bool has_grown = ties_.widen(other.ties_);
    frame_.clear();
    for (size_t number = 0; number < entries_.size(); ++number) {
        Entry& entry = entries_[number];
        has_grown = entry.value.widen(other.entries_[number].value, trusts_ceilings) || has_grown;
        entry.version = ++*versions_;
        entry.maker = nullptr;
    }
    return has_grown;
}

}  // namespace cugrade::sim::reach
