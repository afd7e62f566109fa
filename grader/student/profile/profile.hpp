// `cugrade profile`: where the time of right code goes, at the timed size.
#pragma once

#include "grader/judge/advice.hpp"
#include "grader/report/report.hpp"
#include "grader/student/speed_history.hpp"

namespace cugrade {

struct SpeedProfile {
    ExerciseResult result;  // Only the JSON can do without its estimate.
    Speeds speeds;
};

std::string profile_text(const SpeedProfile& profile, TextStyle style);
std::string profile_page(const SpeedProfile& profile);  // One file, with no script.
std::string profile_json(const SpeedProfile& profile);

// Code that `check` calls slow is never told that it is done.
Advice next_step(const ExerciseResult& result);

}  // namespace cugrade
