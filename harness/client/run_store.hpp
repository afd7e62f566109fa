// Keeps a file's runs, for `check` and `grade` alike. The caller names the store by a key of all that went into them.
#pragma once

#include "harness/base/files.hpp"
#include "harness/plan/run.hpp"

namespace cugrade {

void save_runs(const fs::path& file, const Runs& runs);
// Empty if the file is absent, damaged or renamed: the runs are then simply made again.
Runs load_runs(const fs::path& file);

}  // namespace cugrade
