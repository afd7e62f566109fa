#include "grader/judge/gpu_trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/judge/materials.hpp"
#include "grader/judge/shipped_reference.hpp"
#include "grader/judge/timing_score.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

void assemble_for(const GpuInfo& gpu, std::vector<Program>& modules, const Compiler& compiler) {
    for (Program& module : modules) module.cubin = compiler.assemble(module.ptx, gpu.compute_capability);
}

}  // namespace

GpuInfo find_usable_gpu(const Toolchain& toolchain, const std::optional<std::string>& visible_device) {
    GpuInfo gpu = probe_gpu(visible_device);
    const int driver_major = gpu.driver_version / 1000;
    if (gpu.name.empty() || driver_major >= toolchain.major) return gpu;
    return {.problem = fmt::format("the NVIDIA driver supports CUDA {}.{}, which is older than nvcc {}. Update the "
                                   "driver, or point CUGRADE_NVCC at an nvcc that it supports",
                                   driver_major, gpu.driver_version % 1000 / 10, toolchain.version)};
}

GpuKit prepare_gpu(const GpuInfo& gpu, const Exercise& exercise, const Spec& spec, const std::vector<SpecCase>& cases,
                   GpuWorker& worker, const Compiler& compiler) {
    if (gpu.name.empty()) throw Error(gpu.problem);
    if (gpu.compute_capability < std::stoi(spec.arch.substr(spec.arch.find('_') + 1))) {
        throw Error(fmt::format("the {} (compute capability {}.{}) is too old for {}", gpu.name,
                                gpu.compute_capability / 10, gpu.compute_capability % 10, spec.arch));
    }
    GpuKit kit{gpu, worker, compiler.harness_kernels()};
    if (const fs::path cubin = compiler.assemble(kit.harness_kernels, gpu.compute_capability); !cubin.empty())
        kit.harness_kernels = cubin;
    worker.open(kit.harness_kernels);
    const bool has_large = std::any_of(cases.begin(), cases.end(), [](const SpecCase& task) { return task.run.large; });
    if (!has_large) return kit;
    if (!fs::exists(exercise.reference())) {
        ShippedReference shipped = load_shipped_reference(exercise, gpu, compiler);
        kit.reference = std::move(shipped.modules);
        kit.why_no_reference = shipped.problem;
        return kit;
    }
    Compiled reference = compiler.compile(submission_of(exercise, spec, exercise.reference()));
    if (reference.modules.empty()) {
        throw CourseError(fmt::format("the reference kernel {} does not compile: {}", exercise.reference().string(),
                                      reference.findings.at(0).message));
    }
    kit.reference = std::move(reference.modules);
    assemble_for(gpu, kit.reference, compiler);
    return kit;
}

void run_on_gpu(const GpuKit& kit, const Spec& spec, Plan plan, Evidence& evidence, const Compiler& compiler) {
    plan.backend = Backend::Gpu;
    plan.harness_kernels = kit.harness_kernels;
    plan.reference = kit.reference;
    assemble_for(kit.gpu, plan.student, compiler);
    std::vector<size_t> order;
    for (const bool large : {false, true}) {
        for (size_t index = 0; index < evidence.cases.size() && !(large && kit.reference.empty()); ++index) {
            if (evidence.cases[index].run.large != large) continue;
            order.push_back(index);
            plan.cases.push_back(evidence.cases[index].run);
        }
    }
    if (spec.timing && !kit.reference.empty()) {
        plan.time_last_case = true;
        plan.timing_goal = {spec.timing->max_ratio, spec.timing->zero_ratio,
                            kit.worker.serves_many() && spec.timing->max_us.empty()};
    }
    const auto is_too_slow = [&](const Record& record) {
        const Times& times = record.times;
        return !times.student_us.empty() &&
               check_time(summarise_times(*spec.timing, evidence.cases[order.back()], times, kit.gpu.name));
    };
    std::vector<Record> records = kit.worker.run(plan, compiler, is_too_slow);
    for (size_t place = 0; place < records.size(); ++place)
        evidence.runs.push_back({order[place], Backend::Gpu, std::move(records[place])});
    evidence.gpu_name = kit.gpu.name;
    evidence.why_no_gpu = kit.reference.empty() ? kit.why_no_reference : "the large cases did not run";
}

}  // namespace cugrade
