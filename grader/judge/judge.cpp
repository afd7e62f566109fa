#include "grader/judge/judge.hpp"

#include <algorithm>

#include "grader/course/exercise_files.hpp"
#include "grader/judge/score.hpp"
#include "grader/judge/verdict_cache.hpp"
#include "harness/base/error.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

// For `list` and `watch`. They can do without it, so failing to keep it does not cost the verdict.
void keep_as_latest(const Exercise& exercise, const std::string& answer, const ExerciseResult& result) {
    const std::optional<ExerciseResult> known = find_verdict(answer);
    const auto outline = [](const ExerciseResult& one) { return std::tie(one.verdict, one.score, one.unmeasured); };
    if (known && outline(*known) == outline(result)) return;
    try {
        if (answer == answer_key(exercise)) keep_verdict(answer, result);
    } catch (const Error&) {
        return;
    }
}

}  // namespace

Judge::Judge(const JudgeSettings& settings) : settings_(settings) {
    gpu_ = std::async(std::launch::deferred, [this] {
        if (settings_.backend == BackendChoice::Simulator)
            return GpuInfo{.problem = "only the simulator was asked for"};
        return find_usable_gpu(compiler_.toolchain());
    });
    if (settings.backend == BackendChoice::Gpu && gpu_.get().name.empty()) {
        throw Error("--backend gpu needs a GPU, but " + gpu_.get().problem + ".");
    }
}

std::string Judge::key_of(const Exercise& exercise, const Spec& spec, const fs::path& file,
                          BackendChoice backend) const {
    return verdict_key({compiler_.toolchain().identity, std::to_string(static_cast<int>(backend)),
                        std::to_string(settings_.seed), read_file(exercise.spec()), file, compiler_.digest(file),
                        exercise_files_digest(exercise, spec, compiler_)});
}

ExerciseResult Judge::judge(const Exercise& exercise, const Spec& spec, const fs::path& file,
                            BackendChoice backend) const {
    const std::string key = key_of(exercise, spec, file, backend);
    if (std::optional<ExerciseResult> known = settings_.fresh ? std::nullopt : find_verdict(key)) return *known;
    Trial trial(exercise, spec, settings_.seed, gpu_, compiler_);
    const Submission submission = submission_of(exercise, spec, file);
    const Compiled compiled = compiler_.compile(submission);
    const Evidence evidence = trial.run(submission, compiled, backend);
    ExerciseResult result = score(spec, evidence);
    // The compiler has its own memory of which failures last. A file may also have been saved again meanwhile.
    const bool is_chance = std::any_of(result.findings.begin(), result.findings.end(),
                                       [](const Finding& finding) { return finding.may_be_chance; });
    const bool lasts = !is_chance && result.verdict != Verdict::Error && !compiled.modules.empty() &&
                       !evidence.gpu_failed && !(result.timing && !result.timing->advisory.empty());
    if (lasts && key == key_of(exercise, spec, file, backend)) keep_verdict(key, result);
    return result;
}

ExerciseResult Judge::check(const Exercise& exercise, const fs::path& file, CheckMode mode) const {
    const bool adds_simulator = mode.with_simulator && settings_.backend == BackendChoice::Gpu;
    const BackendChoice backend = adds_simulator ? BackendChoice::Auto : settings_.backend;
    ExerciseResult result;
    try {
        const Spec spec = load_spec(exercise.spec());
        result.max_score = spec.max_score();
        if (!mode.even_if_stub && exercise.is_stub(read_source(file))) {
            result.verdict = Verdict::Todo;
        } else if (!mode.even_if_stub && file == exercise.kernel()) {
            const std::string answer = answer_key(exercise);
            result = judge(exercise, spec, file, backend);
            keep_as_latest(exercise, answer, result);
        } else {
            result = judge(exercise, spec, file, backend);
        }
    } catch (const std::exception& error) {
        result.error = error.what();
    }
    result.id = exercise.id;
    result.name = exercise.name;
    result.file = file;
    result.lesson = exercise.lesson();
    result.seed = settings_.seed;
    return result;
}

}  // namespace cugrade
