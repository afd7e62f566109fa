#pragma once

#include "harness/base/files.hpp"

namespace cugrade {

// Grades `root`/submission as `grade` would, one file at a time so as to fit a small container. results.json is
// rewritten after each, so that being killed loses only what had yet to run.
void grade_on_gradescope(const fs::path& root);

}  // namespace cugrade
