// The steps of load_policy. Each throws an Error that names the line at fault.
#pragma once

#include "grader/course/spec/field.hpp"
#include "grader/instructor/policy/policy.hpp"

namespace cugrade {

// The keys `deadline`, `late` and `extensions`.
void read_deadline(const Field& root, Policy& policy);

// `listed` is the key `exercises`, or null. The policy has to know by now whether timing counts.
void read_exercises(const Field* listed, const Course& course, const Names& only, Policy& policy);

}  // namespace cugrade
