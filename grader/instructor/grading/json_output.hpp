// What `grade` writes for programs to read.
#pragma once

#include "grader/instructor/grading/submission_index.hpp"

namespace cugrade {

// results/STUDENT.json, from what a StudentWriter is given.
void write_result(const GradingRun& grading, const StudentMarks& marks,
                  const std::vector<std::optional<FileResult>>& file_results);
void remove_former_students(const fs::path& folder, const std::vector<StudentMarks>& students);

struct FileCounts {
    size_t answers = 0;  // Distinct files that need evidence.
    size_t run = 0;      // Those of them that this run worked on.
};

// For `--format json`.
std::string json_summary(const ClassMarks& marks, const OutFolder& out, const FileCounts& counts);

}  // namespace cugrade
