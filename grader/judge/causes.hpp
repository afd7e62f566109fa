// One mistake, such as a missing barrier, can show on many lines. The student is told of it once. Pure.
#pragma once

#include "harness/plan/finding.hpp"

namespace cugrade {

// Of the findings with one `cause_key`, keeps the first error, or else the first warning. It lists the others' lines.
std::vector<Finding> one_for_each_cause(const std::vector<Finding>& findings);

}  // namespace cugrade
