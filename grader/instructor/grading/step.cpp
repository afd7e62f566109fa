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

Compiled compile_for(const Exam& exam, const Paper& paper, const fs::path& file) {
    return exam.compiler().compile(submission_of(paper.exercise, paper.spec, file));
}

// Does on a core what would otherwise keep the GPU waiting. The GPU's step meets any failure again, and records it.
void assemble_ahead(const Exam& exam, const Paper& paper, const fs::path& file, const GpuInfo& gpu) {
    try {
        for (const Program& module : compile_for(exam, paper, file).modules)
            exam.compiler().assemble(module.ptx, gpu.compute_capability);
    } catch (const Error&) {
        return;
    }
}

void insist_unchanged(const Exam& exam, const Paper& paper, const Answer& answer, const fs::path& file) {
    if (exam.answer(paper, exam.source_digest(file)).key == answer.key &&
        exercise_files_digest(paper.exercise, paper.spec, exam.compiler()) == paper.basis.materials)
        return;
    throw Error(
        fmt::format("{}, the policy or nvcc (here {}) is not what it was when the grading began. Run the "
                    "command again.",
                    paper.exercise.name, paper.basis.toolkit));
}

// What the simulator found, if the GPU can go on from there.
std::optional<Evidence> simulated_right(const Exam& exam, const Paper& paper, std::optional<Hearing> earlier) {
    if (!earlier || exam.terms().backend == BackendChoice::Gpu) return std::nullopt;
    std::erase_if(earlier->evidence.runs, [](const CaseRun& run) { return run.backend == Backend::Gpu; });
    if (earlier->evidence.runs.empty() || may_be_chance(*earlier) || !is_right_so_far(paper.spec, earlier->evidence))
        return std::nullopt;
    return std::move(earlier->evidence);
}

void perform_step(const Order& order, GpuWorker& worker) {
    const Exam exam(order.terms, order.exercises());
    const Answer& answer = order.answers.at(0);
    const Paper& paper = exam.paper(answer.exercise);
    const Hearings hearings(exam);
    // Findings name the file as it is given here, and the same evidence serves all who handed it in.
    enter_folder_of(exam.file_of(answer));
    const fs::path file = exam.file_of(answer).filename();

    const bool has_gpu = !order.gpu.name.empty();
    const GpuOffer offer = offer_of(exam.policy(), order.gpu);
    if (hearings.next_step(answer, offer) == order.step) {
        Hearing hearing =
            order.step == Step::OnGpu
                ? hear(exam, paper, file, order.gpu, &worker, simulated_right(exam, paper, hearings.find(answer)))
                : hear(exam, paper, file, has_gpu ? GpuInfo{.problem = "it has not yet run on a GPU"} : order.gpu);
        const bool was_built = hearing.error.empty() && !hearing.evidence.runs.empty();
        insist_unchanged(exam, paper, answer, file);
        hearings.keep(answer, std::move(hearing));
        if (was_built && answer.disposable && hearings.next_step(answer, offer) == Step::None) {
            for (const Program& module : compile_for(exam, paper, file).modules)
                remove_folder(fs::path(module.guest).parent_path());
        }
    }
    if (has_gpu && order.step == Step::OnCpu && hearings.next_step(answer, offer) == Step::OnGpu)
        assemble_ahead(exam, paper, file, order.gpu);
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
            perform_step(decode_order(*request, "the order"), worker);
            if (first_folder && ::fchdir(first_folder.get()) != 0) throw_system_error("cannot change folder");
        } catch (const std::exception& error) {
            obstacle = error.what();
        }
        write_frame(kStepSocket, obstacle);
    }
    return kNothingFailed;
}

}  // namespace

Hearing hear(const Exam& exam, const Paper& paper, const fs::path& file, const GpuInfo& gpu, GpuWorker* class_worker,
             std::optional<Evidence> simulated) {
    try {
        std::promise<GpuInfo> known;
        known.set_value(gpu);
        Trial trial(paper.exercise, paper.spec, paper.seed, known.get_future(), exam.compiler(), class_worker);
        const Submission submission = submission_of(paper.exercise, paper.spec, file);
        const Compiled compiled = exam.compiler().compile(submission);
        if (simulated) return {trial.resume(compiled, std::move(simulated->runs))};
        const bool is_demanded = exam.terms().backend == BackendChoice::Gpu && !gpu.name.empty();
        return {trial.run(submission, compiled, is_demanded ? BackendChoice::Gpu : BackendChoice::Auto)};
    } catch (const std::exception& error) {
        return {.error = error.what()};
    }
}

void add_step(CommandLine& line) { line.add("step", "").performs(perform_steps); }

}  // namespace cugrade
