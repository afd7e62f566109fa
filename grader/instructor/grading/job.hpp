// What one of grade's processes asks of another.
#pragma once

#include "grader/instructor/grading/grading_run.hpp"
#include "harness/plan/plan.hpp"

namespace cugrade {

// Jobs come to a step's process on this socket, since other users can read a command line, and the seed is secret.
// The reply is empty, or says why the run cannot go on. An empty job opens the GPU ahead, and has no reply.
constexpr int kStepSocket = 3;

enum class Step : uint8_t {
    None,
    OnCpu,  // Compile and simulate.
    OnGpu,
};

struct Job {
    GradingSettings settings;
    std::vector<Answer> answers;
    Step step = Step::None;  // These two are for a step's process; a Slurm task chooses its own.
    GpuInfo gpu;

    std::vector<std::string> exercises() const;
};

inline std::optional<std::string> name_if_any(const GpuInfo& gpu) {
    return gpu.name.empty() ? std::nullopt : std::optional(gpu.name);
}

std::string encode(const Job& job);
// Throws if it is damaged, or from another build of cugrade.
Job decode_job(std::string_view bytes, const std::string& name);
inline Job read_job(const fs::path& file) { return decode_job(read_file(file), file); }

}  // namespace cugrade
