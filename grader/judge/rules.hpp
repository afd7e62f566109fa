// Whether code keeps a spec's rules. A rule counts whether or not the output is right, but another fault can distort
// what is measured: a kernel that never ran loads nothing from shared memory, and an endless one loads too much. Pure.
#pragma once

#include "grader/judge/evidence.hpp"

namespace cugrade {

bool has_right_output(const Record& record);

// A finding for each rule that this run proves to be broken.
std::vector<Finding> broken_rules(const Spec& spec, const Evidence& evidence, const CaseRun& run);

}  // namespace cugrade
