// Each adds one command, or a few that belong together, and is in the file of that name.
#pragma once

#include "grader/console/common_options.hpp"

namespace cugrade {

void add_author_commands(CommandLine& line);
void add_calibrate(CommandLine& line);
void add_handout(CommandLine& line);

}  // namespace cugrade
