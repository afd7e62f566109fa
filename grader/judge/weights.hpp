// From a spec's points to an assignment's, which may give an exercise another weight or leave timing out.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

// The spec's points that count.
double counted_points(const Spec& spec, bool timing_counts);

// Of an exercise's points, from 0 to 1.
struct Shares {
    double earned = 0;
    double unmeasured = 0;
};

Shares shares_of(const ExerciseResult& result, const Spec& spec, bool timing_counts);

// The result out of `max_points`, so that its text agrees with the mark beside it.
ExerciseResult weighted(ExerciseResult result, const Spec& spec, double max_points, bool timing_counts);

}  // namespace cugrade
