// The GPU's part in examining a submission.
#pragma once

#include "grader/course/course.hpp"
#include "grader/judge/evidence.hpp"
#include "harness/client/gpu_worker.hpp"

namespace cugrade {

// A GPU whose driver is too old for the toolkit counts as absent.
GpuInfo find_usable_gpu(const Toolchain& toolchain, const std::optional<std::string>& visible_device = std::nullopt);

// What does not depend on the student's file, and so can be made while that compiles.
struct GpuKit {
    GpuInfo gpu;
    GpuWorker& worker;
    std::string exercise_id;
    std::string harness_kernels;
    std::vector<Program> reference;  // Empty if the course has none, or the exercise no large case.
    std::string why_no_reference;
    bool only_for_marks = false;  // Times that earn all the points may then be rougher.
};

// Throws an Error that says why, if this GPU cannot run this exercise.
GpuKit prepare_gpu(const GpuInfo& gpu, const Exercise& exercise, const Spec& spec, const std::vector<SpecCase>& cases,
                   GpuWorker& worker, const Compiler& compiler);

// Adds the GPU's runs to the evidence. `plan` has what both back ends need.
void run_on_gpu(const GpuKit& kit, const Spec& spec, Plan plan, Evidence& evidence, const Compiler& compiler);

}  // namespace cugrade
