// Lays a class out for JPlag, MOSS and Dolos. cugrade runs none of them.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// Writes `folder`/similarity/ if the policy asks for it, or if an earlier run's would go stale. Returns its README,
// which has the command lines, or else nothing.
std::optional<fs::path> export_for_similarity(const ClassMarks& marks, const fs::path& folder);

}  // namespace cugrade
