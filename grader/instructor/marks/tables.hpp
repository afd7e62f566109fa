// The CSV files that cugrade makes by itself.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// Each cell under an exercise's id or `total` is a number or empty.
std::string grades_csv(const ClassMarks& marks);
bool is_grades_csv(std::string_view bytes);  // By its header.
std::string regrades_csv(const std::vector<Change>& changes);

}  // namespace cugrade
