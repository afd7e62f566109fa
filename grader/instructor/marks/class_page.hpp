// index.html, the instructor's view of a class. It reads well without its script, which only sorts and filters.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// It links to `files`, which lie in `folder` with it.
std::string class_page(const ClassMarks& marks, const std::vector<fs::path>& files, const fs::path& folder);

}  // namespace cugrade
