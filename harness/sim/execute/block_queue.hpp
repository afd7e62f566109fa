// The blocks of a launch that have not started, and which of them is next.
#pragma once

#include <numeric>
#include <unordered_set>

#include "harness/plan/plan.hpp"

namespace cugrade::sim {

class BlockQueue {
public:
    BlockQueue(uint64_t count, Simulation simulation, uint64_t seed)
        : count_(count), left_(count), is_reordered_(is_reordered(simulation)) {
        if (simulation == Simulation::Backwards) next_ = stride_ = count - 1;
        if (simulation != Simulation::Interleaved) return;
        // Steps of this size reach every block once, so no list of the blocks is needed.
        next_ = random_bits(seed, 0) % count;
        stride_ = random_bits(seed, 1) % count;
        while (std::gcd(stride_, count) != 1) ++stride_;
    }

    bool empty() const { return left_ == 0; }
    bool is_in_order() const { return !is_reordered_; }

    // In the order of the simulation.
    uint64_t take_next() {
        if (is_in_order()) return take_earliest();
        while (next_ < earliest_ || out_of_turn_.contains(next_)) next_ = (next_ + stride_) % count_;
        --left_;
        out_of_turn_.insert(next_);
        return next_;
    }

    uint64_t take_earliest() {
        while (out_of_turn_.erase(earliest_) != 0) ++earliest_;
        --left_;
        return earliest_++;
    }

private:
    uint64_t count_;
    uint64_t left_;
    bool is_reordered_;
    uint64_t next_ = 0;
    uint64_t stride_ = 1;
    uint64_t earliest_ = 0;                     // All before it have started,
    std::unordered_set<uint64_t> out_of_turn_;  // and so have these.
};

}  // namespace cugrade::sim
