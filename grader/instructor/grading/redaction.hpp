// The result that a student gets.
#pragma once

#include "grader/instructor/grading/prepared_exercise.hpp"
#include "grader/judge/evidence.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

// The same points as `full`. Of a hidden case only the kinds and lines of its findings are left.
ExerciseResult without_hidden_cases(const PreparedExercise& prepared, Evidence evidence, ExerciseResult full);

}  // namespace cugrade
