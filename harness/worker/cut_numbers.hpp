// Names the cause of a fault in a sample, where that is a number that was cut to 32 bits.
#pragma once

#include "harness/sim/execute/sampling.hpp"

namespace cugrade {

// For elements that were left out, `before_gap` is their buffer up to the first of them, the finding's `element`.
void blame_cut_number(Finding& finding, std::optional<sim::reach::Range> before_gap, const Case& task,
                      const LaunchLog& launches, const sim::Sampler& sampler);

}  // namespace cugrade
