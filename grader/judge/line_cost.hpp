// What each source line costs at the timed size: its part of the estimate, and its counters.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

struct LineCost {
    SourceLine where;
    ByBound share_us;
    Counts counts;
};

// In the order of the source. Code that belongs to no line of the user's is left out.
std::vector<LineCost> line_costs(const EstimateResult& estimate);

inline uint64_t sectors_of(const Counts& counts) { return counts.load_sectors + counts.store_sectors; }
inline uint64_t conflicts_of(const Counts& counts) {
    return counts.shared_load_conflicts + counts.shared_store_conflicts;
}

}  // namespace cugrade
