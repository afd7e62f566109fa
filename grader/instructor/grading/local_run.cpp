#include "grader/instructor/grading/judge_answers.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>

#include "grader/console/progress.hpp"
#include "grader/instructor/grading/job_process.hpp"
#include "grader/instructor/grading/stored_runs.hpp"
#include "harness/client/run_store.hpp"

namespace cugrade {
namespace {

struct ProcessCounts {
    size_t on_cpu = 1;
    size_t on_each_gpu = 1;
};

size_t processes_that_fit(const LocalGpus& gpus) {
    constexpr uint64_t kBytesForEach = uint64_t{5} << 30;  // A timed case, and all that a student may allocate.
    constexpr uint64_t kMostOfUse = 8;
    return gpus.devices.empty()
               ? 0
               : std::clamp<uint64_t>(gpus.devices[0].info.memory_bytes / kBytesForEach, 1, kMostOfUse);
}

// One attempt at each answer.
class Pass {
public:
    Pass(const GradingRun& grading, const LocalGpus& gpus, const std::vector<Answer>& answers,
         const std::string& activity)
        : grading_(grading),
          gpus_(gpus),
          for_cpu_(answers.begin(), answers.end()),
          progress_(activity, answers.size()) {}

    // Returns those that are still unsettled.
    std::vector<Answer> run(const ProcessCounts& counts) {
        cpu_processes_left_ = std::min(counts.on_cpu, for_cpu_.size());
        may_come_to_gpu_ = for_cpu_.size();
        // Programs that wait for a GPU fill the cache. But the cores finish in waves, and the GPU must last one out.
        most_waiting_ = counts.on_cpu + counts.on_each_gpu * gpus_.devices.size();
        {
            std::vector<std::jthread> threads;
            for (size_t left = cpu_processes_left_; left > 0; --left)
                threads.emplace_back([this] { guarded([this] { serve_cpu(); }); });
            for (size_t process = 0; process < counts.on_each_gpu; ++process) {
                for (const LocalGpu& gpu : gpus_.devices)
                    threads.emplace_back([this, &gpu] { guarded([&] { serve_gpu(gpu); }); });
            }
        }
        if (failure_) std::rethrow_exception(failure_);
        return unsettled_;
    }

private:
    void guarded(const std::function<void()>& serve) {
        try {
            serve();
        } catch (...) {
            const std::lock_guard lock(mutex_);
            if (!failure_) failure_ = std::current_exception();
        }
        changed_.notify_all();
    }

    static Answer take_from(std::deque<Answer>& queue) {
        Answer answer = std::move(queue.front());
        queue.pop_front();
        return answer;
    }

    void serve_cpu() {
        JobProcess process(grading_, Step::OnCpu, {.info = gpus_.model});
        std::unique_lock lock(mutex_);
        while (!failure_ && !for_cpu_.empty()) {
            const Answer answer = take_from(for_cpu_);
            lock.unlock();
            const Step next = process.take_step(answer);
            lock.lock();
            if (next != Step::OnGpu) {
                --may_come_to_gpu_;
                finish(answer, next);
                continue;
            }
            changed_.wait(lock, [this] { return failure_ || for_gpu_.size() < most_waiting_; });
            for_gpu_.push_back(answer);
            changed_.notify_all();
        }
        --cpu_processes_left_;
    }

    void serve_gpu(const LocalGpu& gpu) {
        JobProcess process(grading_, Step::OnGpu, gpu);
        std::unique_lock lock(mutex_);
        for (;;) {
            // Only while it has nothing else to do, and not for a file that another process is ready for.
            const bool opens_ahead = for_gpu_.empty() && opened_ahead_ < may_come_to_gpu_;
            if (opens_ahead) {
                ++opened_ahead_;
                process.open_gpu_ahead();
            }
            changed_.wait(lock, [&] {
                return failure_ ||
                       (for_gpu_.empty() ? cpu_processes_left_ == 0 : opens_ahead || opened_ahead_ < for_gpu_.size());
            });
            if (failure_ || for_gpu_.empty()) return;
            if (opens_ahead) --opened_ahead_;
            --may_come_to_gpu_;
            const Answer answer = take_from(for_gpu_);
            changed_.notify_all();
            lock.unlock();
            const Step next = process.take_step(answer);
            lock.lock();
            finish(answer, next);
        }
    }

    void finish(const Answer& answer, Step next) {
        if (next != Step::None) unsettled_.push_back(answer);
        progress_.advance();
    }

    const GradingRun& grading_;
    const LocalGpus& gpus_;
    size_t most_waiting_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Answer> for_cpu_;
    std::deque<Answer> for_gpu_;
    size_t cpu_processes_left_ = 0;
    size_t may_come_to_gpu_ = 0;  // Answers that no GPU's process has taken, and that are not finished.
    size_t opened_ahead_ = 0;     // Processes that wait with a context open.
    std::vector<Answer> unsettled_;
    std::exception_ptr failure_;
    Progress progress_;
};

}  // namespace

void judge_here(const GradingRun& grading, const std::vector<Answer>& answers, const LocalGpus& gpus, size_t jobs) {
    const ProcessCounts fewer = {std::max<size_t>(1, jobs / 2), 1};
    std::vector<Answer> left =
        Pass(grading, gpus, answers, "Grading").run({jobs, std::min(jobs, processes_that_fit(gpus))});
    left = Pass(grading, gpus, left, "Trying again").run(fewer);
    // An error that came twice will come a third time, but a failure that has only just shown has yet to be confirmed.
    std::erase_if(left, [&](const Answer& answer) {
        const Runs runs = load_runs(grading.runs_file(answer));
        return !runs.empty() && !may_be_chance(schedule(grading.exercise(answer.exercise).context, runs).current, runs);
    });
    Pass(grading, gpus, left, "Trying again").run(fewer);
}

}  // namespace cugrade
