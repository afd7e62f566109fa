#include "grader/judge/yardsticks.hpp"

#include <fmt/core.h>

#include "grader/course/exercise_files.hpp"
#include "grader/judge/verdict_cache.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/compile/cache.hpp"
#include "harness/plan/timing.hpp"

namespace cugrade {
namespace {

// 0 if it cannot be measured now, which is no reason to withhold the verdict.
template <class Measure>
double remembered(const std::vector<std::string>& depends_on, Measure measure) {
    try {
        const fs::path entry = cached("yardstick", fingerprint(depends_on), [&](const fs::path& folder) {
            write_file(folder / "value", fmt::format("{}", measure()));
        });
        return std::stod(read_file(entry / "value"));
    } catch (const Error&) {
        return 0;
    }
}

double tuned_ratio(const std::vector<Program>& tuned, const Spec& spec, GpuKit& kit, Plan plan, const SpecCase& timed,
                   const Compiler& compiler) {
    plan.student = tuned;
    Evidence evidence{{timed}};
    run_on_gpu(kit, spec, plan, evidence, compiler);
    const Times times = evidence.runs.empty() ? Times{} : evidence.runs[0].record.times;
    if (times.student_us.empty() || !times.doubt.empty()) throw Error("tuned.cu could not be timed");
    return smooth_median(times.student_us) / smooth_median(times.reference_us);
}

}  // namespace

void add_yardsticks(const Exercise& exercise, const Spec& spec, GpuKit& kit, const Plan& plan, Evidence& evidence,
                    const Compiler& compiler) {
    if (evidence.runs.empty() || evidence.runs.back().record.times.student_us.empty()) return;
    const SpecCase& timed = evidence.cases[evidence.runs.back().case_index];
    evidence.serial_us = remembered({plan.serial_library, timed.run.name, machine_identity()},
                                    [&] { return time_serial(plan.serial_library, timed.run); });
    if (!fs::exists(exercise.tuned())) return;
    const Compiled tuned = compiler.compile(submission_of(exercise, spec, exercise.tuned()));
    if (tuned.modules.empty()) return;
    evidence.tuned_ratio = remembered({tuned.key, kit.reference.at(0).ptx, timed.run.name, kit.gpu.name},
                                      [&] { return tuned_ratio(tuned.modules, spec, kit, plan, timed, compiler); });
}

}  // namespace cugrade
