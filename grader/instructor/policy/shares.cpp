#include "grader/instructor/policy/shares.hpp"

#include <algorithm>

#include "grader/judge/deductions.hpp"

namespace cugrade {

Shares shares_of(const ExerciseResult& result, const AssignedExercise& assigned, const Policy& policy) {
    const double possible = policy.counted_points(assigned.spec);
    if (possible <= 0 || result.verdict == Verdict::Error) return {};
    double earned = result.score;
    double unmeasured = result.unmeasured;
    for (const PartResult& part : result.parts) {
        if (policy.timing_counts || part.part == Part::Efficiency) continue;
        // Large cases need a GPU too. The small ones, which this code passed, share their points.
        earned += part.part == Part::Timing ? -part.score : part.unmeasured;
        unmeasured -= part.unmeasured;
    }
    return {std::clamp(earned / possible, 0.0, 1.0), std::max(rounded_points(unmeasured), 0.0) / possible};
}

}  // namespace cugrade
