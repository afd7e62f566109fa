// From a file's runs to the instructor's result and the student's, under the spec and the policy as they are now.
#pragma once

#include "grader/instructor/grading/prepared_exercise.hpp"
#include "grader/instructor/marks/marks.hpp"
#include "harness/plan/run.hpp"

namespace cugrade {

constexpr std::string_view kSimulatorDevice = "simulator";

// For the untouched stub, an empty file, or a file that is not text. Nothing for any other.
std::optional<FileResult> result_without_running(const PreparedExercise& prepared, const Policy& policy,
                                                 const fs::path& file);

// Fills in the two results and the device.
FileResult result_of_runs(const PreparedExercise& prepared, const Policy& policy, const Runs& runs);

// A result with no file behind it.
ExerciseResult bare_result(const PreparedExercise& prepared, Verdict verdict);

}  // namespace cugrade
