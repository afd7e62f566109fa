// The result that a student gets.
#pragma once

#include "grader/instructor/grading/paper.hpp"
#include "grader/judge/evidence.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

// The same points as `full`. Of a hidden case only the kinds and lines of its findings are left.
ExerciseResult without_hidden_cases(const Paper& paper, Evidence evidence, ExerciseResult full);

}  // namespace cugrade
