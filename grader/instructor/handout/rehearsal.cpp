#include "grader/instructor/handout/rehearsal.hpp"

#include "grader/judge/course_faults.hpp"
#include "grader/judge/trial.hpp"

namespace cugrade {

void rehearse_materials(const Exercise& exercise, const Spec& spec, uint64_t seed) {
    if (!fs::exists(exercise.reference()) || !supplies_code_or_inputs(spec)) return;
    const Submission reference = submission_of(exercise, spec, exercise.reference());
    const Compiler compiler;
    const std::shared_future<GpuInfo> no_gpu = std::async(std::launch::deferred, [] { return GpuInfo(); });
    Trial(exercise, spec, seed, no_gpu, compiler).run(reference, compiler.compile(reference), BackendChoice::Simulator);
}

}  // namespace cugrade
