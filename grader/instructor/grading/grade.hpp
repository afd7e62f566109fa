#pragma once

#include "grader/console/command_line.hpp"

namespace cugrade {

void add_grade(CommandLine& line);

}  // namespace cugrade
