// Judges answers in Slurm job arrays. Each task does for a few of them what a local run does for all.
#pragma once

#include "grader/instructor/grading/grading_run.hpp"
#include "grader/instructor/grading/slurm.hpp"

namespace cugrade {

// Each is left with evidence or an error. Tasks that an earlier command left in the queue are waited for.
void judge_on_cluster(const GradingRun& grading, const std::vector<Answer>& answers, const Slurm& slurm);

}  // namespace cugrade
