// Judges one file again, as `grade` did, and shows all: for a mark that is disputed.
#pragma once

#include "grader/instructor/grading/grading_run.hpp"

namespace cugrade {

std::string reproducing_command(const GradingRun& grading, const Answer& answer, BackendChoice backend);

// Uses no stored evidence, and stores none. Prints what `check` would, and returns its exit status.
int reproduce(const GradingRun& grading, const fs::path& file, bool as_json);

}  // namespace cugrade
