// Writes all that an instructor reads or uploads.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// Throws what mark_class and publish would for a gradebook that cannot be filled in or a history that cannot be read,
// so that no one waits for the grading first. Throws too if publishing would replace a file of the instructor's,
// or the marks of another assignment.
void check_publishing(const Policy& policy, const fs::path& folder);

// grades.csv, index.html, feedback/ and what the policy asks for. It adds its own notices, such as identical files.
// Returns a summary for the terminal: the counts, the changed marks, the notices and where the files are.
std::string publish(ClassMarks& marks, const fs::path& folder, const StudentWriter& also_write = {});

}  // namespace cugrade
