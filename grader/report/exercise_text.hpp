// The pieces of an exercise's report that several formats share.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

constexpr std::string_view kNoVerdict = "cugrade could not judge this. That is not a failure of your code.";

// The whole report of one exercise: printable, without colour, and of 16 KiB at most, since services limit its size.
std::string exercise_text(ExerciseResult result);

// "7/8": the score, of the points that were measured.
std::string score_text(const ExerciseResult& result);

std::map<std::string, double> unmeasured_by_reason(const std::vector<ExerciseResult>& results);

// "3 points are unmeasured, neither given nor lost: there is no GPU."
std::string unmeasured_text(const ExerciseResult& result);

// Printable, and of `max_bytes` at most, with "…" where it was cut.
std::string clipped(std::string_view text, size_t max_bytes);

}  // namespace cugrade
