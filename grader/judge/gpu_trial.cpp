#include "grader/judge/gpu_trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/course/exercise_files.hpp"
#include "grader/course/shipped_reference.hpp"
#include "grader/judge/timing_score.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

void assemble_for(const GpuInfo& gpu, std::vector<Program>& modules, const Compiler& compiler) {
    for (Program& module : modules) module.cubin = compiler.assemble(module.ptx, gpu.compute_capability);
}

bool is_lasting(const MemoryShortage& shortage) { return shortage.needed_bytes > shortage.total_bytes; }

std::string describe(const MemoryShortage& shortage, const GpuKit& kit) {
    const std::string facts =
        fmt::format("{} needs {} of GPU memory, and the {} has {}", kit.exercise_id, byte_size(shortage.needed_bytes),
                    kit.gpu.name, byte_size(shortage.total_bytes));
    // The free memory is left out, so that a class's students share one reason.
    if (!is_lasting(shortage))
        return facts + ", but too little of it is free. Close other programs that use the GPU, or use a larger one";
    return facts + ". Use a larger GPU, or make that exercise's large cases smaller";
}

bool computes_in_double(const std::vector<Program>& modules) {
    return std::any_of(modules.begin(), modules.end(),
                       [](const Program& module) { return contains(read_file(module.ptx), ".f64"); });
}

// The same code may be quick on the next GPU, so the student has to be told.
void warn_of_slow_doubles(const GpuKit& kit, const TimingSpec& spec, const Plan& plan, const SpecCase& task,
                          Record& record) {
    constexpr int kQuickAtDoubles[] = {60, 70, 80, 90, 100};
    if (record.times.student_us.empty() || !check_time(summarise_times(spec, task, record.times, kit.gpu.name)) ||
        std::ranges::count(kQuickAtDoubles, kit.gpu.compute_capability) > 0 || !computes_in_double(plan.student) ||
        computes_in_double(plan.reference))
        return;
    record.findings.push_back(
        {.kind = Kind::Inefficient,
         .severity = Severity::Warning,
         .message = fmt::format(
             "A kernel computes with doubles, which are at least 32 times slower than floats on the {}.", kit.gpu.name),
         .title = "slow double precision",
         .hint = "a number such as 0.5 is a double, and makes the whole calculation double. Write 0.5f."});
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
    GpuKit kit{gpu, worker, exercise.id, compiler.harness_kernels()};
    if (const fs::path cubin = compiler.assemble(kit.harness_kernels, gpu.compute_capability); !cubin.empty())
        kit.harness_kernels = cubin;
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
        plan.timing_goal = {spec.timing->max_ratio, spec.timing->zero_ratio, kit.only_for_marks,
                            max_us_on(*spec.timing, kit.gpu.name)};
    }
    std::vector<Record> records = kit.worker.run(plan, compiler);
    MemoryShortage worst;
    for (size_t place = 0; place < records.size(); ++place) {
        Record& record = records[place];
        if (const MemoryShortage& shortage = record.shortage; shortage.needed_bytes > 0) {
            if (shortage.needed_bytes > worst.needed_bytes) worst = shortage;
            if (is_lasting(shortage)) continue;
            // A mistake in a later case would cost this case's points too, so those wait for another try.
            worst = shortage;
            evidence.gpu_failed = true;
            break;
        }
        if (spec.timing) warn_of_slow_doubles(kit, *spec.timing, plan, evidence.cases[order[place]], record);
        evidence.runs.push_back({order[place], Backend::Gpu, std::move(record)});
    }
    evidence.gpu_name = kit.gpu.name;
    evidence.why_no_gpu = worst.needed_bytes > 0  ? describe(worst, kit)
                          : kit.reference.empty() ? kit.why_no_reference
                                                  : "the large cases did not run";
}

}  // namespace cugrade
