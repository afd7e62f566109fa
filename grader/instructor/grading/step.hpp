// The far end of a JobProcess: it takes one step of judging an answer for each job.
#pragma once

#include "grader/console/command_line.hpp"

namespace cugrade {

// Jobs come here, since other users can read a command line, and the seed is secret. The reply to each is empty, or
// says why the run cannot go on. An empty job opens the GPU ahead of the next, and has no reply.
constexpr int kStepSocket = 3;

void add_step(CommandLine& line);

}  // namespace cugrade
