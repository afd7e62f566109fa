// Runs a compiled submission's cases on the back ends that were chosen, in the order that spares a shared GPU.
#pragma once

#include <future>

#include "grader/course/exercise_files.hpp"
#include "grader/judge/gpu_trial.hpp"

namespace cugrade {

enum class BackendChoice : uint8_t { Auto, Gpu, Simulator };

// Making one starts all that does not need the student's file, so make it before that is compiled.
class Trial {
public:
    // `class_worker` is for grading a class, whose lane opens it ahead.
    Trial(const Exercise& exercise, const Spec& spec, uint64_t seed, const std::shared_future<GpuInfo>& gpu,
          const Compiler& compiler, GpuWorker* class_worker = nullptr);

    Evidence run(const Submission& submission, const Compiled& compiled, BackendChoice choice);
    // Goes on from the simulator's runs, in which this file is right.
    Evidence resume(const Compiled& compiled, std::vector<CaseRun> simulated);

private:
    template <class Choose>
    std::vector<CaseRun> simulate(Plan plan, Choose choose) const;
    void use_gpu(const Plan& plan, Evidence& evidence);
    void use_gpu_if_it_serves(const Plan& plan, Evidence& evidence);
    void count_only(const Plan& plan, Evidence& evidence) const;

    const Exercise& exercise_;
    const Spec& spec_;
    const Compiler& compiler_;
    const std::vector<SpecCase> cases_;
    std::shared_future<GpuInfo> gpu_;
    GpuWorker own_worker_;
    std::future<Plan> plan_;
    std::future<GpuKit> kit_;
};

}  // namespace cugrade
