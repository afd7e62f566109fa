#include "grader/judge/trial.hpp"

#include "grader/judge/course_faults.hpp"
#include "grader/judge/sample_trial.hpp"
#include "grader/judge/score.hpp"
#include "grader/judge/second_opinion.hpp"
#include "grader/judge/yardsticks.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

// The simulator has judged this code, so what only the GPU lacks, such as room, leaves its cases unmeasured.
void drop_unserved_runs(Evidence& evidence) {
    std::erase_if(evidence.runs, [&](const CaseRun& run) {
        for (const Finding& finding : run.record.findings) {
            if (run.backend != Backend::Gpu || finding.kind != Kind::Unsupported) continue;
            evidence.why_no_gpu = "the GPU could not run it: " + finding.message.substr(0, finding.message.rfind('.'));
            evidence.gpu_failed = true;
            return true;
        }
        return false;
    });
}

}  // namespace

Trial::Trial(const Exercise& exercise, const Spec& spec, uint64_t seed, const std::shared_future<GpuInfo>& gpu,
             const Compiler& compiler, GpuWorker* class_worker)
    : exercise_(exercise),
      spec_(spec),
      compiler_(compiler),
      cases_(make_cases(spec, seed)),
      gpu_(gpu),
      plan_(std::async(std::launch::async, [this] { return plan_for(exercise_, spec_, compiler_); })),
      kit_(std::async(std::launch::async, [this, gpu, class_worker] {
          const bool is_class = class_worker != nullptr;
          if (!is_class && !gpu.get().name.empty()) own_worker_.open_ahead();
          GpuKit kit =
              prepare_gpu(gpu.get(), exercise_, spec_, cases_, is_class ? *class_worker : own_worker_, compiler_);
          kit.only_for_marks = is_class;
          return kit;
      })) {}

template <class Choose>
std::vector<CaseRun> Trial::simulate(Plan plan, Choose choose) const {
    std::vector<CaseRun> runs;
    for (size_t index = 0; index < cases_.size(); ++index) {
        if (!choose(cases_[index])) continue;
        runs.push_back({index, Backend::Simulator});
        plan.cases.push_back(cases_[index].run);
    }
    std::vector<Record> records = run_cases(plan, compiler_);
    for (size_t place = 0; place < runs.size(); ++place) runs[place].record = std::move(records[place]);
    return runs;
}

void Trial::use_gpu(const Plan& plan, Evidence& evidence) {
    GpuKit kit = kit_.get();
    try {
        run_on_gpu(kit, spec_, plan, evidence, compiler_);
    } catch (const CourseError& error) {
        const std::string files = supplied_file_names(exercise_, spec_);
        throw CourseError(error.what() + (files.empty() ? "" : "\nThe fault may be in " + files + "."));
    }
    rule_out_course_faults_on_gpu(exercise_, spec_, kit, evidence, plan, compiler_);
    add_yardsticks(exercise_, spec_, kit, plan, evidence, compiler_);
}

void Trial::use_gpu_if_it_serves(const Plan& plan, Evidence& evidence) {
    try {
        use_gpu(plan, evidence);
        drop_unserved_runs(evidence);
    } catch (const CourseError& error) {
        if (fs::exists(exercise_.reference()) || !is_right_so_far(spec_, evidence)) throw;
        evidence.why_no_gpu = error.what();  // The one shipped in a handout, which no student can mend.
        evidence.gpu_failed = true;
    } catch (const Error& error) {
        evidence.why_no_gpu = error.what();  // A GPU that cannot serve counts as absent.
        evidence.gpu_failed = !gpu_.get().name.empty() || gpu_.get().may_recover;
    }
}

// With only the GPU asked for, the simulator still counts one case, for efficiency and the rules. It judges nothing.
void Trial::count_only(const Plan& plan, Evidence& evidence) const {
    CaseRun run = simulate(plan, [](const SpecCase& task) { return task.counted; }).at(0);
    if (!run.record.returned) {
        evidence.why_not_counted = "the simulator, which counts efficiency, could not finish that case";
        return;
    }
    run.record.findings.clear();
    run.record.mismatches.clear();
    evidence.runs.push_back(std::move(run));
}

Evidence Trial::run(const Submission& submission, const Compiled& compiled, BackendChoice choice) {
    Evidence evidence{cases_, compiled.findings, compiled.warnings};
    if (compiled.modules.empty()) return evidence;
    Plan plan = plan_.get();
    plan.student = compiled.modules;
    if (choice == BackendChoice::Gpu) {
        use_gpu(plan, evidence);
        if (is_right_so_far(spec_, evidence)) count_only(plan, evidence);
        rule_out_course_faults(exercise_, spec_, evidence, plan, compiler_);
        return evidence;
    }
    evidence.runs = simulate(plan, [](const SpecCase& task) { return !task.run.large; });
    take_second_opinion(evidence, submission, plan, compiler_);
    if (is_right_so_far(spec_, evidence)) try_samples(spec_, plan, evidence, compiler_);
    rule_out_course_faults(exercise_, spec_, evidence, plan, compiler_);
    if (is_right_so_far(spec_, evidence)) use_gpu_if_it_serves(plan, evidence);
    return evidence;
}

Evidence Trial::resume(const Compiled& compiled, std::vector<CaseRun> simulated) {
    Evidence evidence{cases_, compiled.findings, compiled.warnings};
    if (compiled.modules.empty()) return evidence;
    Plan plan = plan_.get();
    plan.student = compiled.modules;
    evidence.runs = std::move(simulated);
    use_gpu_if_it_serves(plan, evidence);
    return evidence;
}

}  // namespace cugrade
