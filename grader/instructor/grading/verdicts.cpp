#include "grader/instructor/grading/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/grading/attempts.hpp"
#include "grader/instructor/grading/redaction.hpp"
#include "grader/judge/score.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr const char* kShownFile = "kernel.cu";

ExerciseResult named(const PreparedExercise& prepared, ExerciseResult result) {
    result.id = prepared.exercise.id;
    result.name = prepared.exercise.name;
    result.file = kShownFile;
    result.seed = prepared.seed;
    result.max_score = prepared.spec.max_score();
    return result;
}

// Empty if the policy accepts times from this GPU and toolkit.
std::string objection_of_pins(const Policy& policy, const std::string& gpu_name, const std::string& toolkit) {
    if (!suits_pin(policy, gpu_name))
        return fmt::format("the policy asks for times from the {}, and this ran on the {}", policy.gpu, gpu_name);
    if (!policy.toolkit.empty() && !(toolkit + ".").starts_with(policy.toolkit + "."))
        return fmt::format("the policy asks for times with nvcc {}, and this was built with {}", policy.toolkit,
                           toolkit);
    return "";
}

// A wrong output in the timed case is wrong on any GPU, but running out of time there is a matter of speed.
void set_times_aside(Evidence& evidence, const std::string& why) {
    const auto is_timed = [&](const CaseRun& run) {
        return run.backend == Backend::Gpu && evidence.cases[run.case_index].part == Part::Timing;
    };
    const auto ran_out = [&](const CaseRun& run) {
        return is_timed(run) && std::any_of(run.record.findings.begin(), run.record.findings.end(),
                                            [](const Finding& finding) { return finding.kind == Kind::Timeout; });
    };
    if (std::erase_if(evidence.runs, ran_out) > 0) evidence.why_no_gpu = why;
    for (CaseRun& run : evidence.runs) {
        if (is_timed(run)) run.record.times.doubt = why;
    }
}

FileResult with_students_copy(const Policy& policy, ExerciseResult result, ExerciseResult for_student) {
    if (policy.seed) for_student.seed = 0;
    // It may name the instructor's files, or a hidden case.
    if (!for_student.error.empty()) for_student.error = "cugrade could not judge this file, through no fault of yours.";
    return {std::move(result), std::move(for_student)};
}

}  // namespace

ExerciseResult bare_result(const PreparedExercise& prepared, Verdict verdict) {
    return named(prepared, {.verdict = verdict});
}

std::optional<FileResult> judge_on_sight(const PreparedExercise& prepared, const Policy& policy, const fs::path& file) {
    if (std::optional<Finding> finding = find_no_code(file)) {
        finding->where.file = kShownFile;
        return judge_attempt(prepared, policy, {.evidence = {prepared.cases, {*finding}}});
    }
    if (!prepared.exercise.is_stub(read_source(file))) return std::nullopt;
    return with_students_copy(policy, bare_result(prepared, Verdict::Todo), bare_result(prepared, Verdict::Todo));
}

FileResult judge_attempt(const PreparedExercise& prepared, const Policy& policy, Attempt attempt) {
    if (may_be_chance(attempt))
        attempt.error =
            "it ran out of time or was killed, but not twice in the same case, so the machine may be at fault";
    if (!attempt.error.empty()) {
        ExerciseResult result = bare_result(prepared, Verdict::Error);
        result.error = attempt.error;
        return with_students_copy(policy, result, result);
    }
    Evidence& evidence = attempt.evidence;
    if (!evidence.gpu_name.empty()) {
        const std::string objection = objection_of_pins(policy, evidence.gpu_name, prepared.key.toolkit);
        if (!objection.empty()) set_times_aside(evidence, objection);
    }
    const ExerciseResult result = named(prepared, score(prepared.spec, evidence));
    return with_students_copy(
        policy, result, policy.release_hidden ? result : without_hidden_cases(prepared, std::move(evidence), result));
}

}  // namespace cugrade
