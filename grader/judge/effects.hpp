// One mistake often leads to several findings. A report shows the cause, and leaves out its effects. Pure.
#pragma once

#include <vector>

#include "grader/judge/evidence.hpp"

namespace cugrade {

// Of the findings of one case or one program, those that no other explains.
std::vector<Finding> without_effects(const std::vector<Finding>& findings);

// A grid that is rounded down has no blocks at a small size, and leaves the last elements out at a larger size. This
// tells whether `finding`, of that case, is the second of those, while some other case shows the first.
bool comes_of_empty_grid(const Finding& finding, size_t case_index, const Evidence& evidence);

}  // namespace cugrade
