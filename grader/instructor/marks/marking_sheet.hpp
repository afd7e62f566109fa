// The table in which a person marks the parts that the policy lists under `manual`. Its rows are overrides, and each
// run reads it. cugrade only ever adds rows to it.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// Gives it a row for each mark that is awaited and has none. Returns the file, if the policy has such parts.
std::optional<fs::path> extend_marking_sheet(const ClassMarks& marks, const fs::path& folder);

}  // namespace cugrade
