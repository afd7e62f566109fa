// Pictures of a student's own run. One that cannot be drawn is left out, and never changes or hides a verdict.
#pragma once

#include "grader/judge/judge.hpp"
#include "grader/report/report.hpp"

namespace cugrade {

// In both, `results` are those of `exercises`, in the same order.

// Draws the map of the one result whose details text_report shows.
void add_picture(std::vector<ExerciseResult>& results, const std::vector<const Exercise*>& exercises,
                 const JudgeSettings& settings, TextStyle style);

// One page that needs no other file.
std::string html_report(const std::vector<ExerciseResult>& results, const std::vector<const Exercise*>& exercises,
                        const JudgeSettings& settings);

}  // namespace cugrade
