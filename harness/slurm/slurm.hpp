// Slurm's commands. Nothing here needs accounting, or trusts a job's exit status.
#pragma once

#include <map>
#include <set>

#include "harness/base/files.hpp"
#include "harness/plan/plan.hpp"

namespace cugrade {

// An empty text or a 0 leaves the choice to the site, or to the default.
struct SlurmSettings {
    std::string partition;
    std::string account;
    std::string qos;
    std::string constraint;
    std::string gpu;  // A type, "any" or "none".
    std::string time;
    std::string memory;
    std::vector<std::string> more;
    size_t files_per_task = 0;
    size_t at_once = 0;
    size_t attempts = 4;

    bool operator==(const SlurmSettings&) const = default;
};

struct SlurmJob {
    std::string id;       // "1234", or "1234_5" for a task of an array.
    std::string cluster;  // Empty for the login node's own.
};

struct QueuedTask {
    SlurmJob job;
    std::string state;
    std::string reason;

    bool has_ended() const;
    bool cannot_start() const;  // It would wait for ever.
    bool may_be_stuck() const;  // Its reason says so, but cannot be trusted.
};

using TaskName = std::pair<std::string, std::string>;  // The array's name, and the index in it.
using Queue = std::map<TaskName, QueuedTask>;

// Each call throws an Error with Slurm's own words.
class Slurm {
public:
    // Asks the cluster for its limits. `cores` is for each task, or 0.
    Slurm(SlurmSettings settings, BackendChoice backend, size_t cores);

    const SlurmSettings& settings() const { return settings_; }
    bool asks_for_gpu() const { return !gres_.empty(); }
    size_t cores() const { return cores_; }
    size_t largest_array() const { return largest_array_; }

    // Runs `folder`/job.sh as tasks 0 to `count` - 1, under the folder's name.
    SlurmJob submit(const fs::path& folder, size_t count) const;
    // A job is found by its name, which is on disk before it is submitted. Its id may have been lost to a kill.
    // The arrays' folders are in `parent`.
    static Queue queue(const fs::path& parent, const std::set<std::string>& names);
    static void cancel(const TaskName& name, const QueuedTask& task);

private:
    SlurmSettings settings_;
    std::string clusters_;
    std::string gres_;
    size_t cores_ = 0;
    size_t largest_array_ = SIZE_MAX;
};

}  // namespace cugrade
