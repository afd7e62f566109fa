// The runs of each answer in the output folder, and what is still to do for it.
#pragma once

#include "grader/instructor/grading/job.hpp"
#include "grader/judge/schedule.hpp"

namespace cugrade {

// `gpu` is the one at hand, as in Retries.
Step next_step(const GradingRun& grading, const Answer& answer, const std::optional<std::string>& gpu);

// Those for which there is something to do.
std::vector<Answer> unsettled(const GradingRun& grading, std::vector<Answer> answers,
                              const std::optional<std::string>& gpu);

// For a step that left no word of its own. The runs that were stored before it stand.
void store_failure(const GradingRun& grading, const Answer& answer, const std::optional<std::string>& gpu,
                   const std::string& why);

// Why the latest of these runs was made, for the list of a regrade's changes.
std::string cause_of_latest(const Runs& runs);

}  // namespace cugrade
