// Turns a record into findings that a beginner can act on, with the help of its launch log.
#pragma once

#include "grader/judge/evidence.hpp"

namespace cugrade {

std::vector<Finding> explain(const Case& task, const Record& record);

// Whether the simulator ran out of steps after so many launches that a loop of the host is the likely cause.
bool kept_launching(const Finding& finding, const LaunchLog& log);

// nvcc only warns of a call from device code to a host function, and then drops the code around it. If it did so, a
// bad output is pointed at that call.
void blame_dropped_call(Finding& finding, const Evidence& evidence);

}  // namespace cugrade
