#include "grader/judge/weights.hpp"

#include <algorithm>

namespace cugrade {

double counted_points(const Spec& spec, bool timing_counts) {
    return spec.max_score() - (spec.timing && !timing_counts ? spec.timing->points : 0);
}

Shares shares_of(const ExerciseResult& result, const Spec& spec, bool timing_counts) {
    const double possible = counted_points(spec, timing_counts);
    if (possible <= 0 || result.verdict == Verdict::Error) return {};
    double earned = result.score;
    double unmeasured = result.unmeasured;
    for (const PartResult& part : result.parts) {
        if (timing_counts || part.part == Part::Efficiency) continue;
        // Large cases need a GPU too. The small ones, which this code passed, share their points.
        earned += part.part == Part::Timing ? -part.score : part.unmeasured;
        unmeasured -= part.unmeasured;
    }
    return {std::clamp(earned / possible, 0.0, 1.0), std::max(rounded_points(unmeasured), 0.0) / possible};
}

ExerciseResult weighted(ExerciseResult result, const Spec& spec, double max_points, bool timing_counts) {
    const Shares shares = shares_of(result, spec, timing_counts);
    const double counted = counted_points(spec, timing_counts);
    for (Deduction& deduction : result.deductions)
        deduction.points = counted > 0 ? rounded_points(deduction.points * max_points / counted) : 0;
    result.score = rounded_points(shares.earned * max_points);
    result.unmeasured = rounded_points(shares.unmeasured * max_points);
    result.max_score = max_points;
    return result;
}

}  // namespace cugrade
