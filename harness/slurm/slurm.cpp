#include "harness/slurm/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/sandbox/process.hpp"

namespace cugrade {
namespace {

// In an array's folder: the cluster that has the array or, until sbatch has answered, those that were asked for.
constexpr const char* kClustersFile = "clusters";
constexpr std::string_view kClustersHeading = "format 1\n";

// `cluster` is empty for the login node's own.
std::string ask_slurm(std::vector<std::string> words, const std::string& cluster = "") {
    constexpr int kNotFound = 127;
    constexpr double kTimeoutSeconds = 300;
    const std::string program = words[0];
    if (!cluster.empty()) words.insert(words.begin() + 1, {"-M", cluster});
    words.insert(words.begin(), "/usr/bin/env");
    const Captured reply = capture({.arguments = words}, kTimeoutSeconds);
    if (reply.status.succeeded()) return reply.output;
    if (reply.status.code == kNotFound)
        throw Error(
            fmt::format("--slurm needs {}, which is not on PATH. Run it on the cluster's login node.", program));
    throw Error(fmt::format("{} {}: {}", program, reply.timed_out ? "did not answer" : "failed", trim(reply.errors)));
}

// As sbatch will read them from its options or its environment: "a,b", "all", or empty.
std::string clusters_asked_for(const std::vector<std::string>& options) {
    std::string clusters;
    for (const char* name : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) {
        if (const char* value = std::getenv(name)) clusters = value;
    }
    for (auto option = options.begin(); option != options.end(); ++option) {
        const std::string_view name = before(*option, "=");
        if (!option->starts_with("-M") && name != "--clusters" && name != "--cluster") continue;
        clusters = trim(option->starts_with("-M") ? std::string_view(*option).substr(2) : after(*option, "="));
        if (clusters.empty() && option + 1 != options.end()) clusters = *++option;
    }
    return clusters;
}

std::vector<std::string> clusters_of(const fs::path& folder) {
    const std::string text = fs::is_regular_file(folder / kClustersFile) ? read_file(folder / kClustersFile) : "";
    return split(trim(after(text, kClustersHeading)), ',');
}

void record_clusters(const fs::path& folder, std::string_view clusters) {
    write_file(folder / kClustersFile, fmt::format("{}{}\n", kClustersHeading, clusters));
}

// MaxArraySize bounds the index, and max_array_tasks the count.
size_t read_largest_array(const std::string& cluster) {
    const std::string settings = ask_slurm({"scontrol", "show", "config"}, cluster);
    const int size = leading_number(after(after(settings, "\nMaxArraySize"), "= "));
    if (size <= 0) throw Error("this cluster allows no job arrays. Run `cugrade grade` without --slurm, inside a job.");
    const int tasks = leading_number(after(settings, "max_array_tasks="));
    return tasks > 0 ? std::min(size, tasks) : size;
}

struct Nodes {
    size_t most_cores = 1;
    bool have_gpus = false;
};

Nodes describe_nodes(const std::string& partition, const std::string& clusters) {
    std::vector<std::string> words = {"sinfo", "--noheader", "--exact", "--format=%P|%c|%G"};
    if (!partition.empty()) words.push_back("--partition=" + partition);
    const std::string table = ask_slurm(words, clusters);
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
    return std::ranges::find(all, word) != all.end();
}

}  // namespace

bool QueuedTask::has_ended() const {
    return is_one_of(state,
                     "BOOT_FAIL,CANCELLED,COMPLETED,DEADLINE,FAILED,NODE_FAIL,OUT_OF_MEMORY,PREEMPTED,REVOKED,"
                     "SPECIAL_EXIT,TIMEOUT");
}

// Slurm 23.11 without its accounting database also gives this reason for jobs that then run.
bool QueuedTask::may_be_stuck() const { return state == "PENDING" && reason == "InvalidAccount"; }

bool QueuedTask::cannot_start() const {
    constexpr std::string_view kForEver =
        "BadConstraints,DependencyNeverSatisfied,InvalidQOS,JobHoldMaxRequeue,PartitionConfig,"
        "PartitionNodeLimit,PartitionTimeLimit,launch failed requeued held,AccountNotAllowed,QOSNotAllowed,QOSMinGRES";
    return state == "PENDING" &&
           (is_one_of(reason, kForEver) || reason.ends_with("PerJob") || reason.ends_with("PerJobLimit"));
}

Slurm::Slurm(SlurmSettings settings, BackendChoice backend, size_t cores)
    : settings_(std::move(settings)), clusters_(clusters_asked_for(settings_.more)) {
    constexpr size_t kUsualCores = 4;
    // scontrol asks one cluster at a time.
    for (const std::string& cluster : split(clusters_, ','))
        largest_array_ = std::min(largest_array_, read_largest_array(cluster == "all" ? "" : cluster));
    const Nodes nodes = describe_nodes(settings_.partition, clusters_);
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

SlurmJob Slurm::submit(const fs::path& folder, size_t count) const {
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
    record_clusters(folder, clusters_);
    const std::string reply = split(trim(ask_slurm(words)), '\n').back();  // "ID" or "ID;CLUSTER"
    SlurmJob job{std::string(before(reply, ";")), std::string(after(reply, ";"))};
    if (!job.cluster.empty()) record_clusters(folder, job.cluster);
    return job;
}

Queue Slurm::queue(const fs::path& parent, const std::set<std::string>& names) {
    std::map<std::string, std::vector<std::string>> names_by_cluster;
    for (const std::string& name : names) {
        for (const std::string& cluster : clusters_of(parent / name)) names_by_cluster[cluster].push_back(name);
    }
    Queue tasks;
    for (const auto& [asked, arrays] : names_by_cluster) {
        const std::string table = ask_slurm({"squeue", "--noheader", "--all", "--array", "--states=all",
                                             "--format=%j|%K|%i|%T|%r", "--name=" + join(arrays, ",")},
                                            asked);
        for (const std::string& line : split(table, '\n')) {
            if (const std::vector<std::string> cells = split(line, '|'); cells.size() >= 5)
                tasks[{cells[0], cells[1]}] = {{cells[2], asked}, cells[3], cells[4]};
        }
    }
    return tasks;
}

void Slurm::cancel(const TaskName& name, const QueuedTask& task) {
    std::vector<std::string> words = {"scancel", task.job.id};
    // On another cluster, the same id is another job.
    if (task.job.cluster == "all") words.insert(words.begin() + 1, "--name=" + name.first);
    ask_slurm(words, task.job.cluster);
}

}  // namespace cugrade
