// The marking rules, which docs/findings.md states for users.
#pragma once

#include "grader/judge/evidence.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

// Fills in all but what names the exercise and the run.
ExerciseResult score(const Spec& spec, const Evidence& evidence);

// Whether it is worth timing: nothing is wrong, but perhaps a leak.
bool is_right_so_far(const Spec& spec, const Evidence& evidence);

}  // namespace cugrade
