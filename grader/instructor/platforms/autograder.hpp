#pragma once

#include "grader/console/command_line.hpp"

namespace cugrade {

// `autograder`, for instructors, and `autograder-gradescope`, which the zip's run_autograder calls.
void add_autograder(CommandLine& line);

}  // namespace cugrade
