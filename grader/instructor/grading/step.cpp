#include "grader/instructor/grading/step.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "grader/judge/score.hpp"
#include "harness/base/error.hpp"
#include "harness/base/frames.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {
namespace {

struct StepOptions {};

// The cache's folder and the scratch folder may have been named relative to the first working folder.
void enter_folder_of(const fs::path& file) {
    ::setenv("CUGRADE_CACHE", cache_folder().c_str(), 1);
    if (const char* scratch = std::getenv("TMPDIR"); scratch != nullptr && *scratch != '\0')
        ::setenv("TMPDIR", fs::absolute(scratch).c_str(), 1);
    fs::current_path(file.parent_path());
}

Compiled compile_for(const GradingRun& grading, const PreparedExercise& prepared, const fs::path& file) {
    return grading.compiler().compile(submission_of(prepared.exercise, prepared.spec, file));
}

// Does on a core what would otherwise keep the GPU waiting. The GPU's step meets any failure again, and records it.
void assemble_ahead(const GradingRun& grading, const PreparedExercise& prepared, const fs::path& file,
                    const GpuInfo& gpu) {
    try {
        for (const Program& module : compile_for(grading, prepared, file).modules)
            grading.compiler().assemble(module.ptx, gpu.compute_capability);
    } catch (const Error&) {
        return;
    }
}

void require_unchanged(const GradingRun& grading, const PreparedExercise& prepared, const Answer& answer,
                       const fs::path& file) {
    if (grading.answer(prepared, grading.source_digest(file)).key == answer.key &&
        exercise_files_digest(prepared.exercise, prepared.spec, grading.compiler()) == prepared.key.materials)
        return;
    throw Error(
        fmt::format("{}, the policy or nvcc (here {}) is not what it was when the grading began. Run the "
                    "command again.",
                    prepared.exercise.name, prepared.key.toolkit));
}

// What the simulator found, if the GPU can go on from there.
std::optional<Evidence> simulated_right(const GradingRun& grading, const PreparedExercise& prepared,
                                        std::optional<Attempt> earlier) {
    if (!earlier || grading.settings().backend == BackendChoice::Gpu) return std::nullopt;
    std::erase_if(earlier->evidence.runs, [](const CaseRun& run) { return run.backend == Backend::Gpu; });
    if (earlier->evidence.runs.empty() || may_be_chance(*earlier) || !is_right_so_far(prepared.spec, earlier->evidence))
        return std::nullopt;
    return std::move(earlier->evidence);
}

void perform_step(const Job& job, GpuWorker& worker) {
    const GradingRun grading(job.settings, job.exercises());
    const Answer& answer = job.answers.at(0);
    const PreparedExercise& prepared = grading.exercise(answer.exercise);
    const AttemptStore attempts(grading);
    // Findings name the file as it is given here, and the same evidence serves all who handed it in.
    enter_folder_of(grading.file_of(answer));
    const fs::path file = grading.file_of(answer).filename();

    const bool has_gpu = !job.gpu.name.empty();
    const GpuOffer offer = offer_of(grading.policy(), job.gpu);
    if (attempts.next_step(answer, offer) == job.step) {
        Attempt attempt =
            job.step == Step::OnGpu
                ? hear(grading, prepared, file, job.gpu, &worker,
                       simulated_right(grading, prepared, attempts.find(answer)))
                : hear(grading, prepared, file, has_gpu ? GpuInfo{.problem = "it has not yet run on a GPU"} : job.gpu);
        const bool was_built = attempt.error.empty() && !attempt.evidence.runs.empty();
        require_unchanged(grading, prepared, answer, file);
        attempts.keep(answer, std::move(attempt));
        if (was_built && answer.disposable && attempts.next_step(answer, offer) == Step::None) {
            for (const Program& module : compile_for(grading, prepared, file).modules)
                remove_folder(fs::path(module.guest).parent_path());
        }
    }
    if (has_gpu && job.step == Step::OnCpu && attempts.next_step(answer, offer) == Step::OnGpu)
        assemble_ahead(grading, prepared, file, job.gpu);
}

int perform_steps(const StepOptions& /*options*/) {
    const Descriptor first_folder(::open(".", O_PATH | O_CLOEXEC));
    GpuWorker worker;
    while (const std::optional<std::string> request = read_frame(kStepSocket)) {
        if (request->empty()) {
            worker.open_ahead();
            continue;
        }
        std::string obstacle;
        try {
            perform_step(decode_job(*request, "the job"), worker);
            if (first_folder && ::fchdir(first_folder.get()) != 0) throw_system_error("cannot change folder");
        } catch (const std::exception& error) {
            obstacle = error.what();
        }
        write_frame(kStepSocket, obstacle);
    }
    return kNothingFailed;
}

}  // namespace

Attempt hear(const GradingRun& grading, const PreparedExercise& prepared, const fs::path& file, const GpuInfo& gpu,
             GpuWorker* class_worker, std::optional<Evidence> simulated) {
    try {
        std::promise<GpuInfo> known;
        known.set_value(gpu);
        Trial trial(prepared.exercise, prepared.spec, prepared.seed, known.get_future(), grading.compiler(),
                    class_worker);
        const Submission submission = submission_of(prepared.exercise, prepared.spec, file);
        const Compiled compiled = grading.compiler().compile(submission);
        if (simulated) return {trial.resume(compiled, std::move(simulated->runs))};
        const bool is_demanded = grading.settings().backend == BackendChoice::Gpu && !gpu.name.empty();
        return {trial.run(submission, compiled, is_demanded ? BackendChoice::Gpu : BackendChoice::Auto)};
    } catch (const std::exception& error) {
        return {.error = error.what()};
    }
}

void add_step(CommandLine& line) { line.add("step", "").performs(perform_steps); }

}  // namespace cugrade
