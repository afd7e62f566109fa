// How fast a student's code is, in words: its measured time or its estimate, and what to aim for.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

inline bool is_right(Verdict verdict) { return verdict == Verdict::Pass || verdict == Verdict::Slow; }
inline bool shows_estimate(const ExerciseResult& result) { return result.estimate && !result.timing; }

// Whole lines. Empty if there is neither a time nor an estimate.
std::string speed_text(const ExerciseResult& result);

// These have no line end.
std::string estimate_text(const EstimateResult& estimate);
std::string estimate_caveat(const DeviceModel& model);
std::string best_text(const ExerciseResult& result);  // Empty if there is no best yet.

}  // namespace cugrade
