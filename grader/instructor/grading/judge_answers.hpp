// Both leave each answer with its runs, or with the reason why it could not run.
#pragma once

#include "grader/instructor/grading/machine.hpp"
#include "harness/slurm/slurm.hpp"

namespace cugrade {

// A process for each core compiles and simulates, and hands what is right so far to a few processes for each GPU.
// What went wrong, or may have been chance, is tried again with less beside it.
void judge_here(const GradingRun& grading, const std::vector<Answer>& answers, const LocalGpus& gpus, size_t jobs);

// Each task of a job array calls judge_here for a few answers. Tasks that an earlier command left are waited for.
void judge_on_cluster(const GradingRun& grading, const std::vector<Answer>& answers, const Slurm& slurm);

}  // namespace cugrade
