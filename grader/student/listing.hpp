// `cugrade list`: the state of each exercise, from what is remembered alone.
#pragma once

#include "grader/course/course.hpp"
#include "grader/report/report.hpp"

namespace cugrade {

std::string text_listing(const Course& course, TextStyle style);
std::string json_listing(const Course& course);

}  // namespace cugrade
