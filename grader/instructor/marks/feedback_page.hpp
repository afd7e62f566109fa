// The page that a student gets. It is made from `result_for_student`, their own files and their own marks alone.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

std::string feedback_path(const Student& student);  // "feedback/s001.html"

// Also removes the pages of students who are gone, but no file of the instructor's.
void write_feedback_pages(const ClassMarks& marks, const fs::path& folder, const StudentWriter& also_write);

}  // namespace cugrade
