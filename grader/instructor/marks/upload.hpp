// What goes back to Canvas or Moodle.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// Writes `folder`/upload/, from the policy's gradebook and the feedback pages, and removes what it no longer should
// hold. Returns the files, and adds a notice for each student and row that was left out.
std::vector<fs::path> write_uploads(ClassMarks& marks, const fs::path& folder);

}  // namespace cugrade
