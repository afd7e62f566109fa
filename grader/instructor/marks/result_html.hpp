#pragma once

#include "grader/instructor/policy/policy.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

std::string heading_of(Finding finding);  // As on the terminal: "out-of-bounds read", "warning: leak"

// A result's parts and findings, and the source with the findings' lines marked. The result's paths are relative to the
// source's folder.
std::string result_html(const ExerciseResult& result, const fs::path& source, const AssignedExercise& assigned,
                        const Policy& policy);

}  // namespace cugrade
