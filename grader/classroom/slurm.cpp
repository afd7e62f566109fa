#include "grader/classroom/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::string ask_slurm(std::vector<std::string> words) {
    constexpr int kNotFound = 127;
    constexpr double kPatienceSeconds = 300;
    const std::string program = words[0];
    words.insert(words.begin(), "/usr/bin/env");
    const Captured reply = capture({.arguments = words}, kPatienceSeconds);
    if (reply.status.succeeded()) return reply.output;
    if (reply.status.code == kNotFound)
        throw Error(
            fmt::format("--slurm needs {}, which is not on PATH. Run it on the cluster's login node.", program));
    throw Error(fmt::format("{} {}: {}", program, reply.timed_out ? "did not answer" : "failed", trim(reply.errors)));
}

// MaxArraySize bounds the index, and max_array_tasks the count.
size_t read_largest_array() {
    const std::string settings = ask_slurm({"scontrol", "show", "config"});
    const int size = leading_number(after(after(settings, "\nMaxArraySize"), "= "));
    if (size <= 0) throw Error("this cluster allows no job arrays. Run `cugrade grade` without --slurm, inside a job.");
    const int tasks = leading_number(after(settings, "max_array_tasks="));
    return tasks > 0 ? std::min(size, tasks) : size;
}

struct Nodes {
    size_t most_cores = 1;
    bool have_gpus = false;
};

Nodes describe_nodes(const std::string& partition) {
    std::vector<std::string> words = {"sinfo", "--noheader", "--exact", "--format=%P|%c|%G"};
    if (!partition.empty()) words.push_back("--partition=" + partition);
    const std::string table = ask_slurm(words);
    const bool wants_default = partition.empty() && std::getenv("SBATCH_PARTITION") == nullptr && contains(table, "*|");
    Nodes nodes;
    for (const std::string& line : split(table, '\n')) {
        const std::vector<std::string> cells = split(line, '|');
        if (cells.size() < 3 || (wants_default && !cells[0].ends_with('*'))) continue;
        nodes.most_cores = std::max<size_t>(nodes.most_cores, leading_number(cells[1]));
        nodes.have_gpus = nodes.have_gpus || contains(cells[2], "gpu");
    }
    return nodes;
}

bool is_one_of(const std::string& word, std::string_view words) {
    const std::vector<std::string> all = split(words, ',');
    return std::find(all.begin(), all.end(), word) != all.end();
}

}  // namespace

bool QueuedTask::has_ended() const {
    return is_one_of(state,
                     "BOOT_FAIL,CANCELLED,COMPLETED,DEADLINE,FAILED,NODE_FAIL,OUT_OF_MEMORY,PREEMPTED,REVOKED,"
                     "SPECIAL_EXIT,TIMEOUT");
}

bool QueuedTask::cannot_start() const {
    constexpr std::string_view kForEver =
        "BadConstraints,DependencyNeverSatisfied,InvalidAccount,InvalidQOS,JobHoldMaxRequeue,PartitionConfig,"
        "PartitionNodeLimit,PartitionTimeLimit,launch failed requeued held,AccountNotAllowed,QOSNotAllowed,QOSMinGRES";
    return state == "PENDING" &&
           (is_one_of(reason, kForEver) || reason.ends_with("PerJob") || reason.ends_with("PerJobLimit"));
}

Slurm::Slurm(SlurmSettings settings, BackendChoice backend, size_t cores)
    : settings_(std::move(settings)), largest_array_(read_largest_array()) {
    constexpr size_t kUsualCores = 4;
    const Nodes nodes = describe_nodes(settings_.partition);
    cores_ = cores != 0 ? cores : std::min(kUsualCores, nodes.most_cores);
    const std::string& type = settings_.gpu;
    if (backend == BackendChoice::Gpu && type == "none")
        throw Error("--backend gpu needs a GPU, not --slurm-gpu none.");
    if (!type.empty() && type != "none") {
        gres_ = type == "any" ? "gpu:1" : fmt::format("gpu:{}:1", type);
    } else if (type.empty() && (backend == BackendChoice::Gpu || (backend == BackendChoice::Auto && nodes.have_gpus))) {
        gres_ = "gpu:1";
    }
}

std::string Slurm::submit(const fs::path& folder, size_t count) const {
    const std::string throttle = settings_.at_once != 0 ? fmt::format("%{}", settings_.at_once) : "";
    // Slurm reads a % in the log's path as a pattern, also where it comes from the working folder.
    const std::string log = replace_all(folder.string(), "%", "%%") + "/%a.log";
    std::vector<std::string> words = {"sbatch", "--parsable", "--nodes=1", "--ntasks=1", "--export=ALL"};
    for (const auto& [option, value] : {std::pair{"partition", settings_.partition},
                                        {"account", settings_.account},
                                        {"qos", settings_.qos},
                                        {"constraint", settings_.constraint},
                                        {"time", settings_.time},
                                        {"mem", settings_.memory},
                                        {"gres", gres_},
                                        {"cpus-per-task", std::to_string(cores_)}}) {
        if (!value.empty()) words.push_back(fmt::format("--{}={}", option, value));
    }
    words.insert(words.end(), settings_.more.begin(), settings_.more.end());
    words.insert(words.end(),
                 {"--job-name=" + folder.filename().string(), fmt::format("--array=0-{}{}", count - 1, throttle),
                  "--output=" + log, "--open-mode=append", folder / "job.sh"});
    return std::string(before(trim(ask_slurm(words)), ";"));
}

Queue Slurm::queue(const std::set<std::string>& names) {
    Queue tasks;
    if (names.empty()) return tasks;
    const std::string table =
        ask_slurm({"squeue", "--noheader", "--all", "--array", "--states=all", "--format=%j|%K|%i|%T|%r",
                   "--name=" + join({names.begin(), names.end()}, ",")});
    for (const std::string& line : split(table, '\n')) {
        if (const std::vector<std::string> cells = split(line, '|'); cells.size() >= 5)
            tasks[{cells[0], cells[1]}] = {cells[2], cells[3], cells[4]};
    }
    return tasks;
}

void Slurm::cancel(const QueuedTask& task) { ask_slurm({"scancel", task.id}); }

}  // namespace cugrade
