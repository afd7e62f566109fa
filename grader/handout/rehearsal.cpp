#include "grader/handout/rehearsal.hpp"

#include <algorithm>

#include "grader/judge/trial.hpp"

namespace cugrade {

void rehearse_materials(const Exercise& exercise, const Spec& spec, uint64_t seed) {
    if (!fs::exists(exercise.reference())) return;
    const Submission reference = submission_of(exercise, spec, exercise.reference());
    const std::vector<SpecCase> cases = make_cases(spec, seed);
    const bool generates = std::any_of(cases.begin(), cases.end(),
                                       [](const SpecCase& task) { return task.run.has(&Parameter::generated); });
    if (reference.supplied.empty() && !generates && data_files_of(spec).empty()) return;

    const Compiler compiler;
    const std::shared_future<GpuInfo> no_gpu = std::async(std::launch::deferred, [] { return GpuInfo(); });
    Trial(exercise, spec, seed, no_gpu, compiler).run(reference, compiler.compile(reference), BackendChoice::Simulator);
}

}  // namespace cugrade
