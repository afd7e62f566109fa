#pragma once

#include "grader/instructor/policy/shares.hpp"
#include "grader/judge/deductions.hpp"

namespace cugrade {

// The result in the assignment's points rather than the spec's, so that its text agrees with the mark beside it.
inline ExerciseResult weighted(ExerciseResult result, const AssignedExercise& assigned, const Policy& policy) {
    const Shares shares = shares_of(result, assigned, policy);
    const double counted = policy.counted_points(assigned.spec);
    for (Deduction& deduction : result.deductions)
        deduction.points = counted > 0 ? rounded_points(deduction.points * assigned.max_points / counted) : 0;
    result.score = rounded_points(shares.earned * assigned.max_points);
    result.unmeasured = rounded_points(shares.unmeasured * assigned.max_points);
    result.max_score = assigned.max_points;
    return result;
}

}  // namespace cugrade
