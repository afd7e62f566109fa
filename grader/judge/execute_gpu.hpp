// Carries out requests on a GPU.
#pragma once

#include "grader/judge/context.hpp"
#include "harness/client/gpu_worker.hpp"
#include "harness/plan/run.hpp"

namespace cugrade {

class GpuExecutor {
public:
    // Compiles what does not depend on the student's file. Throws if this GPU cannot run this exercise.
    // With `only_for_marks`, times that earn all the points may be rougher.
    GpuExecutor(const Exercise& exercise, const JudgeContext& context, const Compiler& compiler, const GpuInfo& gpu,
                GpuWorker& worker, bool only_for_marks);

    // Fills in the run. `plan` has the program, and what both back ends need.
    void execute(const Plan& plan, Run& run) const;

    // A handout's compiled reference kernel. Empty if there is none, or this toolkit is too old to assemble it.
    std::vector<Program> shipped_reference() const;

private:
    std::vector<Record> run_cases_on_gpu(Plan plan, const std::vector<size_t>& cases) const;
    void add_baseline_times(const Plan& plan, Run& run) const;

    const Exercise& exercise_;
    const JudgeContext& context_;
    const Compiler& compiler_;
    GpuInfo gpu_;
    GpuWorker& worker_;
    bool only_for_marks_;
    std::string harness_kernels_;
    std::vector<Program> reference_;  // Empty if the course has none, or the exercise has no large case.
    std::string why_no_reference_;
};

}  // namespace cugrade
