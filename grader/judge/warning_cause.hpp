#pragma once

#include "grader/judge/evidence.hpp"

namespace cugrade {

// nvcc only warns of a call from device code to a host function, and then drops the code around it. If it did so, a
// bad output is pointed at that call.
void blame_dropped_call(Finding& finding, const Evidence& evidence);

}  // namespace cugrade
