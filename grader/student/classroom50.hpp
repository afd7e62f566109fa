// Classroom 50: grades the checkout in the working directory by a bundle's exercises, and writes result.json.
#pragma once

#include "grader/console/command_line.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

// In the bundle: each exercise's points, and whether timing counts.
constexpr const char* kBundleWeights = "points.yaml";

struct WholePoints {
    long score = 0;
    long max_score = 0;  // Of what was measured.
};

// The nearest whole numbers, except that rounding never makes up for a mistake.
WholePoints whole_points(const ExerciseResult& result);

// The command that autograder.py runs.
void add_classroom50(CommandLine& line);

}  // namespace cugrade
