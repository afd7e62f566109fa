// The one way in which `check`, `grade`, `verify`, `run` and the autograders judge a file:
//
//     schedule → execute → (store) → evidence → diagnose → score
//
// Only execute and store do I/O.
#pragma once

#include <functional>

#include "grader/judge/result.hpp"
#include "grader/judge/schedule.hpp"

namespace cugrade {

// Nothing if the request is for another process, which has the GPU.
using Execute = std::function<std::optional<Run>(const Request&)>;

// Adds to `runs` until the schedule asks for no more.
void run_schedule(const JudgeContext& context, const Execute& execute, Runs& runs, const Retries& retries = {});

// Both fill in all but what names the exercise, the file and the seed.
ExerciseResult result_of(const JudgeContext& context, const Runs& runs);
ExerciseResult result_of(const Spec& spec, const Evidence& evidence);

}  // namespace cugrade
