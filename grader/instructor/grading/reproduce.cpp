#include "grader/instructor/grading/reproduce.hpp"

#include "grader/console/terminal.hpp"
#include "grader/instructor/grading/file_results.hpp"
#include "grader/instructor/grading/machine.hpp"
#include "grader/judge/execute.hpp"
#include "grader/judge/pipeline.hpp"
#include "grader/report/command_text.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

// In a build tree, or installed.
std::string front_program() {
    const fs::path prefix = support_folder().parent_path().parent_path();
    for (const fs::path& program : {prefix / "cugrade", prefix / "bin/cugrade"}) {
        if (fs::is_regular_file(program)) return program;
    }
    return "cugrade";
}

ExerciseResult judge_afresh(const GradingRun& grading, const PreparedExercise& prepared, const fs::path& file) {
    if (const auto known = result_without_running(prepared, grading.policy(), file)) return known->result;
    const LocalGpus gpus = find_gpus(grading);
    if (!gpus.devices.empty()) ::setenv(kVisibleDevices, gpus.devices[0].visible_as.c_str(), 1);
    Executor executor(prepared.exercise, prepared.context, file, grading.compiler(), known_gpu(gpus.model));
    const Execute execute = std::bind_front(&Executor::execute, &executor);
    Runs runs;
    run_schedule(prepared.context, execute, runs);
    if (may_be_chance(schedule(prepared.context, runs).current, runs))
        run_schedule(prepared.context, execute, runs, {runs.size(), name_if_any(gpus.model)});
    return result_of_runs(prepared, grading.policy(), runs).result;
}

}  // namespace

std::string reproducing_command(const GradingRun& grading, const Answer& answer, BackendChoice backend) {
    const GradingSettings& settings = grading.settings();
    std::vector<std::string> words = {front_program(), "grade",         "--reproduce", grading.file_of(answer),
                                      "--exercise",    answer.exercise, "--course",    settings.course};
    if (!settings.policy.empty()) words.insert(words.end(), {"--policy", settings.policy});
    if (settings.seed) words.insert(words.end(), {"--seed", std::to_string(*settings.seed)});
    if (backend != BackendChoice::Auto)
        words.insert(words.end(), {"--backend", backend == BackendChoice::Gpu ? "gpu" : "sim"});
    if (settings.allow_unconfined) words.emplace_back("--allow-unconfined");
    return typed_line(words);
}

int reproduce(const GradingRun& grading, const fs::path& file, bool as_json) {
    if (grading.exercises().size() != 1)
        throw Error("--reproduce judges one exercise's file, so name it with --exercise.");
    require_confinement(grading);
    ExerciseResult result = judge_afresh(grading, grading.exercises()[0], file);
    result.file = file;
    // With a lesson, a failure is followed by commands that this program lacks, and that know no hidden case.
    if (result.verdict == Verdict::Todo) result.lesson = grading.exercises()[0].exercise.lesson();
    if (!result.error.empty()) complain(result.error);
    print(stdout, as_json ? json_report({result}) : text_report({result}, style_for(stdout)));
    if (result.verdict == Verdict::Error) return kCouldNotJudge;
    return result.verdict == Verdict::Fail || result.verdict == Verdict::Slow ? kSomethingFailed : kNothingFailed;
}

}  // namespace cugrade
