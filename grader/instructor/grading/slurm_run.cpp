#include "grader/instructor/grading/judge_answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "grader/console/progress.hpp"
#include "grader/console/terminal.hpp"
#include "grader/instructor/grading/slurm_task.hpp"
#include "grader/instructor/grading/stored_runs.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/client/run_store.hpp"
#include "harness/compile/cache.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr size_t kFilesPerCore = 8;
constexpr int kPollsBeforeLost = 2;  // A shared file system may show a task's last files late.
constexpr int kMostFailedQueries = 10;
constexpr std::chrono::minutes kRemindEvery{15};

struct OpenAnswer {
    Answer answer;
    size_t attempts = 0;
    bool is_assigned = false;
    std::string stamp;  // Of its evidence's file, when that was last read.
};

struct WatchedTask {
    std::vector<std::string> keys;
    int polls_missing = 0;
    std::string last_state;  // As Slurm told it.
};

// In place of the progress bar, which is then drawn again below.
void report_progress(const std::string& news) {
    if (style_for(stderr).colour) print(stderr, "\r\033[K");
    complain(news);
}

std::string describe(const SlurmJob& job) {
    return job.cluster.empty() ? job.id : job.id + " on the cluster " + job.cluster;
}

std::string waiting_message(const QueuedTask& task) {
    const SlurmJob& job = task.job;
    const std::string advice = task.may_be_stuck()
                                   ? "Some versions of Slurm say that of valid jobs too. If the account is wrong"
                                   : "To give up";
    return fmt::format("job {} has not started, and Slurm's reason is {}. {}, end this command and run `scancel {}{}`.",
                       describe(job), task.reason, advice, job.cluster.empty() ? "" : "-M " + job.cluster + " ",
                       before(job.id, "_"));
}

std::string last_message_of(const TaskFiles& files) {
    const std::string log = fs::exists(files.log()) ? read_file(files.log()) : "";
    const std::vector<std::string> lines = split(trim(log), '\n');
    const auto ours = std::find_if(lines.rbegin(), lines.rend(),
                                   [](const std::string& line) { return line.starts_with("cugrade: "); });
    return ours != lines.rend() ? *ours : lines.back();
}

class ClusterRun {
public:
    ClusterRun(const GradingRun& grading, const std::vector<Answer>& answers, const Slurm& slurm)
        : grading_(grading),
          slurm_(slurm),
          settings_(grading.settings()),
          gpu_(slurm.asks_for_gpu() && settings_.why_no_gpu.empty() ? std::optional<std::string>("") : std::nullopt),
          progress_("Grading on Slurm", answers.size()) {
        if (settings_.why_no_gpu.empty() && !slurm.asks_for_gpu())
            settings_.why_no_gpu = "the Slurm job asked for no GPU";
        for (const Answer& answer : answers) open_[answer.key] = {answer};
    }

    void run() {
        const auto start = Clock::now();
        adopt_earlier_tasks();
        for (submit_the_rest(); !watched_.empty(); submit_the_rest()) {
            // A long wait can spare the scheduler.
            const Seconds waited = Clock::now() - start;
            std::this_thread::sleep_for(std::clamp(waited / 30, Seconds(0.5), Seconds(30)));
            poll();
        }
    }

private:
    TaskFiles files_of(const TaskName& name) const { return {settings_.out.slurm() / name.first, name.second}; }

    void adopt_earlier_tasks() {
        std::set<std::string> arrays;
        std::error_code none_yet;
        for (const fs::directory_entry& entry : fs::directory_iterator(settings_.out.slurm(), none_yet))
            arrays.insert(entry.path().filename());
        for (const auto& [name, task] : Slurm::queue(settings_.out.slurm(), arrays)) {
            if (task.has_ended()) continue;
            arrays.erase(name.first);
            for (const Answer& answer : answers_of(name)) {
                const auto open = open_.find(answer.key);
                if (open != open_.end() && !open->second.is_assigned) assign(open->second, name);
            }
        }
        for (const std::string& finished : arrays) remove_folder(settings_.out.slurm() / finished);
        if (!watched_.empty())
            report_progress(fmt::format("waiting for {} of an earlier run.", count_of(watched_.size(), "task")));
    }

    std::vector<Answer> answers_of(const TaskName& name) const {
        try {
            const Job job = read_job(files_of(name).job());
            // In a copy of the folder, the tasks in the queue work for the original.
            return job.settings.out.root == settings_.out.root ? job.answers : std::vector<Answer>();
        } catch (const Error&) {
            return {};
        }
    }

    void assign(OpenAnswer& open, const TaskName& name) {
        open.is_assigned = true;
        ++open.attempts;
        watched_[name].keys.push_back(open.answer.key);
    }

    // A file that brings its task down takes fewer others with it each time, and none at the last.
    size_t files_per_task(size_t attempts) const {
        const SlurmSettings& settings = slurm_.settings();
        if (attempts > 0 && attempts + 1 >= settings.attempts) return 1;
        size_t files = settings.files_per_task != 0 ? settings.files_per_task : kFilesPerCore * slurm_.cores();
        for (; attempts > 0 && files > 1; --attempts) files /= 2;
        return files;
    }

    std::vector<std::vector<Answer>> next_array() const {
        std::vector<std::vector<Answer>> tasks;
        size_t room = 0;
        for (const auto& [key, open] : open_) {
            if (open.is_assigned) continue;
            const size_t most = files_per_task(open.attempts);
            if (tasks.empty() || tasks.back().size() >= std::min(room, most)) {
                if (tasks.size() == std::min(slurm_.largest_array(), tasks_accepted_)) break;
                tasks.emplace_back();
                room = most;
            }
            room = std::min(room, most);
            tasks.back().push_back(open.answer);
        }
        return tasks;
    }

    void submit_the_rest() {
        // Slurm's throttle holds within one array only.
        while (watched_.empty() || (slurm_.settings().at_once == 0 && !is_queue_full_)) {
            const std::vector<std::vector<Answer>> tasks = next_array();
            if (tasks.empty()) return;
            std::random_device entropy;
            const std::string array = fmt::format("cugrade-{:08x}{:08x}", entropy(), entropy());
            const fs::path folder = settings_.out.slurm() / array;
            for (size_t index = 0; index < tasks.size(); ++index)
                write_file(TaskFiles{folder, std::to_string(index)}.job(), encode(Job{settings_, tasks[index]}));
            write_file(folder / "job.sh", job_script(folder));
            if (!try_to_submit(folder, tasks.size())) continue;
            for (size_t index = 0; index < tasks.size(); ++index) {
                for (const Answer& answer : tasks[index]) assign(open_.at(answer.key), {array, std::to_string(index)});
            }
        }
    }

    // A site may limit how many tasks one user has in the queue, and does not say to what.
    bool try_to_submit(const fs::path& folder, size_t count) {
        try {
            const SlurmJob job = slurm_.submit(folder, count);
            report_progress(
                fmt::format("submitted job {}, of {}. It goes on if this command is ended; the same command then "
                            "picks it up.",
                            describe(job), count_of(count, "task")));
            return true;
        } catch (const Error& refusal) {
            const bool is_limit = contains(refusal.what(), "MaxSubmitJob");
            if (!is_limit || (watched_.empty() && count == 1)) throw;
            remove_folder(folder);
            is_queue_full_ = !watched_.empty();
            if (watched_.empty()) tasks_accepted_ = count / 2;
            return false;
        }
    }

    void poll() {
        std::set<std::string> arrays;
        for (const auto& [name, task] : watched_) arrays.insert(name.first);
        Queue queue;
        try {
            queue = Slurm::queue(settings_.out.slurm(), arrays);
            failed_queries_ = 0;
        } catch (const Error&) {
            if (++failed_queries_ > kMostFailedQueries) throw;
            return;
        }
        waiting_because_.clear();
        for (auto task = watched_.begin(); task != watched_.end();) {
            const auto queued = queue.find(task->first);
            const bool is_over = follow(task->first, task->second, queued != queue.end() ? &queued->second : nullptr);
            task = is_over ? watched_.erase(task) : std::next(task);
            is_queue_full_ = is_queue_full_ && !is_over;
        }
        progress_.working_on(count_of(watched_.size(), "task") + waiting_because_);
    }

    // The progress bar needs a terminal, and a log must also show why nothing happens.
    void remind_of_waiting(const QueuedTask& task) {
        const auto now = Clock::now();
        const auto [told, is_new] = told_at_.emplace(task.reason, now);
        if (is_new ? !task.may_be_stuck() : now - told->second < kRemindEvery) return;
        told->second = now;
        report_progress(waiting_message(task));
    }

    // Returns whether the task is over.
    bool follow(const TaskName& name, WatchedTask& task, const QueuedTask* queued) {
        const bool is_done = fs::exists(files_of(name).done());
        if (queued != nullptr && queued->state == "PENDING" && !is_done) {
            waiting_because_ = fmt::format(", some waiting ({})", queued->reason);
            remind_of_waiting(*queued);
            if (!queued->cannot_start()) return false;
            task.last_state = "it could not start: " + queued->reason;
            Slurm::cancel(name, *queued);
            return false;
        }
        std::erase_if(task.keys, [&](const std::string& key) { return close_if_judged(key, is_done); });
        if (is_done && task.keys.empty()) return true;
        if (queued != nullptr && !queued->has_ended()) return false;
        if (task.last_state.empty() && queued != nullptr) task.last_state = queued->state;
        if (!task.keys.empty() && ++task.polls_missing < kPollsBeforeLost) return false;
        for (const std::string& key : task.keys) take_back(key, name, task.last_state);
        return true;
    }

    // A task that is done has tried again all that was worth it.
    bool close_if_judged(const std::string& key, bool is_done) {
        OpenAnswer& open = open_.at(key);
        const std::string stamp = file_stamp(grading_.runs_file(open.answer));
        if (stamp.empty() || (stamp == open.stamp && !is_done)) return false;
        open.stamp = stamp;
        if (is_done ? load_runs(grading_.runs_file(open.answer)).empty()
                    : next_step(grading_, open.answer, gpu_) != Step::None)
            return false;
        open_.erase(key);
        progress_.advance();
        return true;
    }

    void take_back(const std::string& key, const TaskName& name, const std::string& last_state) {
        OpenAnswer& open = open_.at(key);
        open.is_assigned = false;
        if (open.attempts < slurm_.settings().attempts) return;
        const TaskFiles files = files_of(name);
        std::string why = fmt::format("Slurm did not finish it in {}", count_of(open.attempts, "attempt"));
        if (!last_state.empty()) why += fmt::format(" ({})", last_state);
        if (const std::string words = last_message_of(files); !words.empty())
            why += fmt::format(". {} says: {}", files.log().string(), words);
        store_failure(grading_, open.answer, gpu_, why);
        open_.erase(key);
        progress_.advance();
    }

    const GradingRun& grading_;
    const Slurm& slurm_;
    GradingSettings settings_;
    const std::optional<std::string> gpu_;
    std::map<std::string, OpenAnswer> open_;  // By key.
    std::map<TaskName, WatchedTask> watched_;
    size_t tasks_accepted_ = SIZE_MAX;
    bool is_queue_full_ = false;
    int failed_queries_ = 0;
    std::string waiting_because_;
    std::map<std::string, Clock::time_point> told_at_;  // By a reason for waiting.
    Progress progress_;
};

}  // namespace

void judge_on_cluster(const GradingRun& grading, const std::vector<Answer>& answers, const Slurm& slurm) {
    ClusterRun(grading, answers, slurm).run();
}

}  // namespace cugrade
