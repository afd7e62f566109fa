// For those who want a race as numbers, and not only as a finding.
#pragma once

#include <functional>

#include "harness/sim/checkers/checker.hpp"

namespace cugrade::sim {

// The two accesses that a finding speaks of. Each actor is one lane.
struct Race {
    const Access& access;  // The later one.
    uint64_t offset;
    LaneGroup later;
    LaneGroup earlier;
    AccessKind earlier_kind;
};

std::unique_ptr<RaceChecker> make_race_checker(const LaunchContext& context, std::function<void(const Race&)> listener);

}  // namespace cugrade::sim
