// One mistake, such as a missing barrier, can show on many lines. The student is told of it once. Pure.
#pragma once

#include "harness/plan/finding.hpp"

namespace cugrade {

// Findings that have a `cause_key` belong together if they share that key or a line. Of each such group, this keeps
// the first error, or else the first warning, and tells where the others were.
std::vector<Finding> one_for_each_cause(const std::vector<Finding>& findings);

}  // namespace cugrade
