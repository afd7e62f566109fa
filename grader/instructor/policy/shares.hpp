#pragma once

#include "grader/instructor/policy/policy.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

// Of an exercise's points, from 0 to 1.
struct Shares {
    double earned = 0;
    double unmeasured = 0;
};

Shares shares_of(const ExerciseResult& result, const AssignedExercise& assigned, const Policy& policy);

}  // namespace cugrade
