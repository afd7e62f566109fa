#pragma once

#include "grader/course/course.hpp"
#include "grader/report/report.hpp"

namespace cugrade {

// The hints that the student has seen, and one more, which from now on counts as seen.
std::string reveal_hint(const Course& course, const Exercise& exercise, TextStyle style);

}  // namespace cugrade
