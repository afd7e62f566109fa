// Names the cause of a fault in a sample, where that is a number that was cut to 32 bits.
#pragma once

#include "harness/sim/execute/sampling.hpp"

namespace cugrade {

// For elements that were left out, `bytes` has their addresses and the finding's `element` is the first of them.
void blame_cut_number(Finding& finding, sim::reach::Range bytes, const Case& task, const LaunchLog& launches,
                      const sim::Sampler& sampler);

}  // namespace cugrade
