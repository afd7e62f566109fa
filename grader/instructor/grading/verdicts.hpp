// From what was learnt of a file to its results, under the spec and the policy as they are now.
#pragma once

#include "grader/instructor/grading/evidence_store.hpp"
#include "grader/instructor/grading/prepared_exercise.hpp"
#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// For a file that needs no running: the untouched stub, an empty file, or one that is not text.
std::optional<FileResult> judge_on_sight(const PreparedExercise& prepared, const Policy& policy, const fs::path& file);

// Fills in the two results.
FileResult judge_attempt(const PreparedExercise& prepared, const Policy& policy, Attempt attempt);

// A result with no file behind it.
ExerciseResult bare_result(const PreparedExercise& prepared, Verdict verdict);

}  // namespace cugrade
