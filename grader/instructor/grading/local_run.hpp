// Judges answers on this machine. A process for each core compiles and simulates, and hands what is right so far to a
// few processes for each GPU. Those open their contexts and run small cases side by side, and take turns to time.
#pragma once

#include "grader/instructor/grading/machine.hpp"

namespace cugrade {

// Each is left with evidence or an error. What went wrong, or may have been chance, is tried again with less beside it.
void judge_here(const GradingRun& grading, const std::vector<Answer>& answers, const LocalGpus& gpus, size_t jobs);

}  // namespace cugrade
