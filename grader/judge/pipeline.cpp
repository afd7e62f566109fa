#include "grader/judge/pipeline.hpp"

#include "grader/judge/course_faults.hpp"
#include "grader/judge/score.hpp"

namespace cugrade {
namespace {

// Adds what a report shows beside the points.
ExerciseResult with_output(ExerciseResult result, const Evidence& evidence) {
    result.compiler_warnings = evidence.compiler_warnings;
    for (const CaseRun& run : evidence.runs) {
        if (std::ranges::count(result.backends, run.backend) == 0) result.backends.push_back(run.backend);
        const std::string& name = evidence.cases[run.case_index].run.name;
        const bool is_shown = result.verdict == Verdict::Pass || name == result.findings[0].case_name;
        if (!is_shown || !result.printed.empty()) continue;
        result.printed = run.record.printed;
        result.printed_case = name;
    }
    return result;
}

}  // namespace

void run_schedule(const JudgeContext& context, const Execute& execute, Runs& runs, const Retries& retries) {
    while (const std::optional<Request> request = schedule(context, runs, retries).next) {
        std::optional<Run> run = execute(*request);
        if (!run) return;
        runs.push_back(std::move(*run));
    }
}

ExerciseResult result_of(const JudgeContext& context, const Runs& runs) {
    const auto unjudged = [&](const std::string& why) {
        return ExerciseResult{.max_score = context.spec.max_score(), .error = why};
    };
    const auto [current, next, failed] = schedule(context, runs);
    if (failed != nullptr) return unjudged(failed->problem);
    const bool awaits_only_gpu = next && next->subject == Subject::Student && next->purpose == Purpose::Gpu;
    if (current.empty() || (next && !awaits_only_gpu)) return unjudged("it has not been run");

    const Evidence evidence = evidence_of(context, current);
    const Diagnosis diagnosis = diagnose(context.spec, evidence);
    if (const std::string fault = find_course_fault(context, current, diagnosis); !fault.empty())
        return unjudged(fault);
    return with_output(score(context.spec, diagnosis), evidence);
}

ExerciseResult result_of(const Spec& spec, const Evidence& evidence) {
    return with_output(score(spec, diagnose(spec, evidence)), evidence);
}

}  // namespace cugrade
