// One mistake often leads to several findings. A report shows the cause, and leaves out its effects. Pure.
#pragma once

#include <vector>

#include "harness/plan/finding.hpp"

namespace cugrade {

// Of the findings of one case or one program, those that no other explains.
std::vector<Finding> without_effects(const std::vector<Finding>& findings);

}  // namespace cugrade
