// For a case too large to simulate: runs a few blocks of each launch, on inputs of zeros, and reports only what those
// prove whatever the other blocks do. That is enough to show an index that overflows.
#pragma once

#include "harness/sim/execute/machine.hpp"

namespace cugrade::sim {

// The most telling first, since the budget may not last: the ends, and where a count of threads passes a power of two.
std::vector<uint64_t> sample_blocks(uint64_t block_count, uint64_t block_size);

// Stands in for the race checker, whose shadow of such a buffer would not fit in memory. It charges the machine for
// each page that is touched, so that the budget of steps also bounds the memory.
std::unique_ptr<Checker> make_sample_checker(Machine& machine);

}  // namespace cugrade::sim
