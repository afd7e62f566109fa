// The far end of a Lane: a step of judging an answer.
#pragma once

#include "grader/console/command_line.hpp"
#include "grader/instructor/grading/hearings.hpp"

namespace cugrade {

// Orders come here, since other users can read a command line, and the seed is secret. The reply to each is empty, or
// says why the run cannot go on. An empty order opens the GPU ahead of the next, and has no reply.
constexpr int kStepSocket = 3;

void add_step(CommandLine& line);

// Compiles and runs one file, in this process. Whatever keeps it from being judged is in the result. With `simulated`,
// in which it is right, only the GPU's part is done.
Hearing hear(const Exam& exam, const Paper& paper, const fs::path& file, const GpuInfo& gpu,
             GpuWorker* class_worker = nullptr, std::optional<Evidence> simulated = std::nullopt);

}  // namespace cugrade
