// What a handout says that the instructor's grading adds to `check`.
#pragma once

#include <string>

#include "grader/course/course.hpp"

namespace cugrade {

constexpr const char* kFinalGradingFile = ".final-grading.yaml";

std::string final_grading_file(const std::string& sentences);
// A paragraph for the end of a report; empty unless the course is a handout.
std::string final_grading_note(const Course& course);

}  // namespace cugrade
