#include "harness/sim/reach/registers.hpp"

namespace cugrade::sim::reach {

void State::compute(const Instruction& instruction, Rule rule) {
    const Entry& first = (*this)[instruction.sources[0]];
    const Entry& second = (*this)[instruction.sources[1]];
    const Sources sources = {&first.value, &second.value, &(*this)[instruction.sources[2]].value,
                             &(*this)[instruction.sources[3]].value};
    const bool is_copy = rule.kind == Rule::Kind::Move && instruction.sources[0] >= 0 &&
                         first.value.bits == instruction.operation.result.bits;
    entries_[instruction.results[0]] =
        is_copy
            ? first
            : Entry{evaluate(instruction, rule, sources), ++*versions_, &instruction, {first.version, second.version}};
}

void State::replace(Register number, const Value& value) {
    if (number < 0 || entries_[number].value.bits == 0) return;
    const Version version = entries_[number].version;
    for (Entry& entry : entries_) {
        if (entry.version == version) entry.value = value;
    }
}

bool State::assume(Register predicate, bool outcome, int depth) {
    constexpr int kDeepest = 8;
    const Entry known = (*this)[predicate];
    const Interval outcomes = known.value.as(1, false);
    if (outcomes.is_single()) return (outcomes.low == 1) == outcome;
    replace(predicate, Value::exactly(outcome ? 1 : 0, 1));
    if (known.maker == nullptr || depth > kDeepest) return true;

    const Register left = known.maker->sources[0];
    const Register right = known.maker->sources[1];
    if ((*this)[left].version != known.made_from[0] || (*this)[right].version != known.made_from[1]) return true;
    const Rule rule = rule_for(known.maker->operation);
    if (rule.kind == Rule::Kind::Not) return assume(left, !outcome, depth + 1);
    if (rule.kind == Rule::Kind::And || rule.kind == Rule::Kind::Or) {
        if ((rule.kind == Rule::Kind::And) != outcome) return true;
        return assume(left, outcome, depth + 1) && assume(right, outcome, depth + 1);
    }
    if (!rule.compares()) return true;
    Value lefts = (*this)[left].value;
    Value rights = (*this)[right].value;
    if (!assume_comparison(rule, known.maker->operation.sources[0].bits, outcome, lefts, rights)) return false;
    replace(left, lefts);
    replace(right, rights);
    return true;
}

void State::join(const State& other) {
    for (size_t number = 0; number < entries_.size(); ++number) {
        Entry& entry = entries_[number];
        entry.value.join(other.entries_[number].value);
        if (entry.version == other.entries_[number].version) continue;
        entry.version = ++*versions_;
        entry.maker = nullptr;
    }
}

bool State::widen(const State& other, bool trusts_ceilings) {
    bool has_grown = false;
    for (size_t number = 0; number < entries_.size(); ++number) {
        Entry& entry = entries_[number];
        has_grown = entry.value.widen(other.entries_[number].value, trusts_ceilings) || has_grown;
        entry.version = ++*versions_;
        entry.maker = nullptr;
    }
    return has_grown;
}

}  // namespace cugrade::sim::reach
