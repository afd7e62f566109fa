// Grading one submission inside Gradescope's container.
#pragma once

#include "grader/instructor/marks/lateness.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

// In Gradescope's zip: a course and its policy, closed to submissions. Only the exercises to grade have a spec there.
constexpr const char* kPrivateFolder = "private";
constexpr const char* kPrivatePolicy = "policy.yaml";
constexpr const char* kPrivateSeed = "seed.yaml";  // Where the policy has none.

// Gradescope has no GPU, so an exercise's other parts share its points. A person's parts are marked there by hand.
Policy as_on_gradescope(Policy policy);

// Grades `root`/submission as `grade` would, one file at a time so as to fit a small container. results.json is
// rewritten after each, so that being killed loses only what had yet to run.
void grade_on_gradescope(const fs::path& root);

// From submission_metadata.json, never from the clock, so that a regrade changes nothing. The deadline and the penalty
// are the policy's. An extension, in the policy or on Gradescope, serves a whole group. If the file is of no use,
// nothing is taken off, and the note says so.
Lateness gradescope_lateness(const fs::path& metadata, Policy policy);

struct GradescopeTest {
    ExerciseResult result;  // In the spec's points. With Verdict::Error it has no mark.
    std::string output;
};

// results.json, with one test for each of the policy's exercises. It holds nothing that its student may not see: one
// hidden test would hide the total, and later runs are given this file. What is for instructors goes to stdout.
std::string gradescope_results(const Policy& policy, const std::vector<GradescopeTest>& tests,
                               const Lateness& lateness);

}  // namespace cugrade
