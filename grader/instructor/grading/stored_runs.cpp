#include "grader/instructor/grading/stored_runs.hpp"

#include "harness/base/parallel.hpp"
#include "harness/client/run_store.hpp"

namespace cugrade {

Step next_step(const GradingRun& grading, const Answer& answer, const std::optional<std::string>& gpu) {
    const Runs runs = load_runs(grading.runs_file(answer));
    const std::optional<Request> next =
        schedule(grading.exercise(answer.exercise).context, runs, {runs.size(), gpu}).next;
    return !next ? Step::None : next->purpose == Purpose::Gpu && gpu ? Step::OnGpu : Step::OnCpu;
}

std::vector<Answer> unsettled(const GradingRun& grading, std::vector<Answer> answers,
                              const std::optional<std::string>& gpu) {
    // Reading the runs is slow, and a regrade may have little else to do.
    std::vector<Step> steps(answers.size());
    in_parallel(answers.size(), allowed_cores(),
                [&](size_t place) { steps[place] = next_step(grading, answers[place], gpu); });
    std::vector<Answer> left;
    for (size_t place = 0; place < answers.size(); ++place) {
        if (steps[place] != Step::None) left.push_back(std::move(answers[place]));
    }
    return left;
}

void store_failure(const GradingRun& grading, const Answer& answer, const std::optional<std::string>& gpu,
                   const std::string& why) {
    Runs runs = load_runs(grading.runs_file(answer));
    const std::optional<Request> next =
        schedule(grading.exercise(answer.exercise).context, runs, {runs.size(), gpu}).next;
    if (!next) return;
    runs.push_back({*next, Obstacle::Machine, why});
    save_runs(grading.runs_file(answer), runs);
}

std::string cause_of_latest(const Runs& runs) {
    std::string cause = "it was run again";
    std::string earlier_gpu;
    for (const Run& run : runs) {
        if (run.request.subject != Subject::Student) continue;
        if (run.request.purpose == Purpose::Simulate && &run != runs.data())
            cause = "an earlier attempt did not finish";
        if (run.gpu_name.empty()) continue;
        cause = run.gpu_name == earlier_gpu ? "it was timed again" : "it has now run on the " + run.gpu_name;
        earlier_gpu = run.gpu_name;
    }
    return cause;
}

}  // namespace cugrade
