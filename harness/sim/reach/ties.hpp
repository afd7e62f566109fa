// Registers that move in step with each other. nvcc turns `a[i]` in a loop into a pointer that it advances beside i,
// and then tests only i. A tie lets that test bound the pointer too.
#pragma once

#include <vector>

#include "harness/sim/reach/arithmetic.hpp"

namespace cugrade::sim::reach {

// In each thread, follower − scale × leader lies in `offset`, modulo 2^64.
struct Tie {
    Register follower = 0;  // It has 64 bits.
    Register leader = 0;
    int bits = 0;  // The type as which the leader is read.
    bool is_signed = false;
    Int128 scale = 1;
    Interval offset;

    // What the follower can hold, as a signed number. Nothing if it may wrap.
    std::optional<Interval> followers_for(const Value& leaders) const;
};

class Ties {
public:
    const std::vector<Tie>& all() const { return ties_; }

    void forget(Register number);
    // Call it before the instruction changes its result. `copies` hold the same number as its first source.
    void compute(const Instruction& instruction, Rule rule, const Sources& sources,
                 const std::vector<Register>& copies);
    // Keeps what holds in both.
    void join(const Ties& other);
    // Keeps only the ties that already allow the other's values. False if that is all of them.
    bool widen(const Ties& other);

private:
    const Tie* find(const Tie& like) const;

    std::vector<Tie> ties_;
};

// Whether the instruction can make its first source the leader of a new tie.
bool may_start_tie(const Instruction& instruction, Rule rule);

}  // namespace cugrade::sim::reach
