// The report formats. Each renders the same results.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

struct TextStyle {
    bool colour = false;
};

// A line for each exercise, the details of the first that needs work, and what to open next.
std::string text_report(const std::vector<ExerciseResult>& results, TextStyle style);
bool gets_details(const ExerciseResult& result);  // If it is the first such result.
std::string json_report(const std::vector<ExerciseResult>& results);

// JUnit XML, as GitLab and Jenkins read it. An untouched stub is skipped, or a failure if `strict`.
std::string junit_report(const std::vector<ExerciseResult>& results, bool strict);

// GitHub's Markdown: the total, a table, and the details of as many exercises as fit in `max_bytes`.
std::string markdown_report(const std::vector<ExerciseResult>& results, size_t max_bytes);

// Workflow commands that mark the lines at fault, within GitHub's limits: each exercise's leading finding comes first.
// Paths are made relative to `workspace`. An untouched stub is an error only if `strict`.
std::string github_annotations(const std::vector<ExerciseResult>& results, const fs::path& workspace, bool strict);
// The report for GitHub's log, with each exercise that needs work in full. Print it while commands are stopped.
std::string github_log_text(const std::vector<ExerciseResult>& results);

// For `cugrade run`.
std::string text_findings(const std::vector<Finding>& findings, TextStyle style);
std::string json_run_report(const Record& record);

}  // namespace cugrade
