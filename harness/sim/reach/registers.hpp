// The intervals of all of a function's registers at one instruction, and what a branch's outcome says about them.
#pragma once

#include <vector>

#include "harness/sim/reach/ties.hpp"

namespace cugrade::sim::reach {

// Registers with the same version hold the same number in each thread.
using Version = uint32_t;

struct Entry {
    Value value;
    Version version = 0;
    const Instruction* maker = nullptr;  // Of a computed value,
    std::array<Version, 2> made_from{};  // and the versions that it read.
};

// A part of a call's argument or result, which lies in the frame.
struct Passed {
    Slot slot;
    Value value;
};

// Those that lie wholly in `from`, as they arrive in `to`.
std::vector<Passed> passed_on(const std::vector<Passed>& values, Slot from, Slot to);

class State {
public:
    // The copies of a state share `versions`, which counts them out.
    State(uint32_t register_count, const std::vector<Entry>& constants, Version& versions)
        : entries_(register_count), constants_(&constants), versions_(&versions) {}

    size_t size() const { return entries_.size(); }
    const Entry& operator[](Register number) const { return number >= 0 ? entries_[number] : (*constants_)[~number]; }

    const std::vector<Passed>& frame() const { return frame_; }

    void set(Register number, const Value& value);
    // The rest of the slot can then hold anything.
    void set_in_frame(Slot slot, const std::vector<Passed>& values);
    void compute(const Instruction& instruction, Rule rule);
    // Keeps the threads in which the predicate has that outcome. False if there are none.
    bool assume(Register predicate, bool outcome, int depth = 0);

    // Bounds each register by those that it is tied to.
    void narrow_followers();

    void join(const State& other);
    bool widen(const State& other, bool trusts_ceilings);  // False if nothing was new.

private:
    void replace(Version version, const Value& value);
    // If the entry is a sum whose first term has that version, its second term.
    const Value* added_to(Version version, const Entry& entry) const;
    // The values that the register had in that version, if they can still be told.
    std::optional<Value> recall(Register number, Version version) const;

    std::vector<Entry> entries_;
    Ties ties_;
    std::vector<Passed> frame_;
    const std::vector<Entry>* constants_;
    Version* versions_;
};

}  // namespace cugrade::sim::reach
