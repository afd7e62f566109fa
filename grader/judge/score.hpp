// The marking rules, which docs/findings.md states for users. Pure.
#pragma once

#include "grader/judge/diagnose.hpp"

namespace cugrade {

// Fills in the verdict, the points and the findings.
ExerciseResult score(const Spec& spec, const Diagnosis& diagnosis);

}  // namespace cugrade
