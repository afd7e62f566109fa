// Gradescope's results.json. It holds nothing that its student may not see: one hidden test would hide the total, and
// later runs are given this file. What is for instructors goes to stdout.
#pragma once

#include "grader/instructor/marks/lateness.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

struct GradescopeTest {
    ExerciseResult result;  // In the spec's points. With Verdict::Error it has no mark.
    std::string output;
};

// One test for each of the policy's exercises.
std::string gradescope_results(const Policy& policy, const std::vector<GradescopeTest>& tests,
                               const Lateness& lateness);

}  // namespace cugrade
