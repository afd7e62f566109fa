// `cugrade watch`. Each check is a `cugrade check` of its own, so a newer save or Ctrl-C can end it at any point.
#pragma once

#include "grader/judge/judge.hpp"

namespace cugrade {

// Once all the chosen exercises pass, it goes on to the rest of the course. Returns when the user stops it.
void watch_course(const Course& course, const std::vector<const Exercise*>& chosen, const JudgeSettings& settings);

}  // namespace cugrade
