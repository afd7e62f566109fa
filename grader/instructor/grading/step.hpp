// The far end of a JobProcess: a step of judging an answer.
#pragma once

#include "grader/console/command_line.hpp"
#include "grader/instructor/grading/attempts.hpp"

namespace cugrade {

// Orders come here, since other users can read a command line, and the seed is secret. The reply to each is empty, or
// says why the run cannot go on. An empty job opens the GPU ahead of the next, and has no reply.
constexpr int kStepSocket = 3;

void add_step(CommandLine& line);

// Compiles and runs one file, in this process. Whatever keeps it from being judged is in the result. With `simulated`,
// in which it is right, only the GPU's part is done.
Attempt hear(const GradingRun& grading, const PreparedExercise& prepared, const fs::path& file, const GpuInfo& gpu,
             GpuWorker* class_worker = nullptr, std::optional<Evidence> simulated = std::nullopt);

}  // namespace cugrade
