// Each adds one command, or a few that belong together, and is in the file of that name.
#pragma once

#include "grader/console/common_options.hpp"

namespace cugrade {

// For students.
void add_check(CommandLine& line);
void add_student_commands(CommandLine& line);
void add_debug(CommandLine& line);
void add_run(CommandLine& line);

// For authors.
void add_author_commands(CommandLine& line);
void add_calibrate(CommandLine& line);

// For instructors.
void add_handout(CommandLine& line);

}  // namespace cugrade
