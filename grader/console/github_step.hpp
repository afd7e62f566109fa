// A step of a GitHub Actions job. The runner obeys commands that it finds in the step's output, and a student's text
// gets into reports and error messages. So from its construction, commands are stopped, and stderr joins stdout to keep
// its place in the order. If an exception ends the step, they stay stopped.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

class GithubStep {
public:
    GithubStep();

    // Prints the log and the annotations, and adds to the step's summary. Print nothing after it.
    void conclude(const std::vector<ExerciseResult>& results, bool strict) const;

private:
    std::string token_;
};

}  // namespace cugrade
