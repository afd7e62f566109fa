// `grade`, and the two hidden commands that it starts. Each is in the file of that name.
#pragma once

#include "grader/console/command_line.hpp"

namespace cugrade {

void add_grade(CommandLine& line);
void add_step(CommandLine& line);
void add_slurm_task(CommandLine& line);

}  // namespace cugrade
