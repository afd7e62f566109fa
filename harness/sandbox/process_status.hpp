// What /proc says of other processes. Any of them may end at any moment.
#pragma once

#include <string>
#include <vector>

#include "harness/sandbox/process.hpp"

namespace cugrade {

// The `status` file in a folder of /proc; empty once the process has gone.
class ProcessStatus {
public:
    explicit ProcessStatus(const fs::path& folder);

    bool has(const std::string& key) const;
    uint64_t number(const std::string& key) const;  // 0 if it is absent.
    bool is_launcher() const { return text_.starts_with("Name:\tcugrade-confine\n"); }

private:
    std::string text_;
};

std::vector<pid_t> all_processes();
fs::path proc_folder(pid_t process);

// No resource limit covers threads, page tables, or memory that was filled and then made read-only.
Exceeded check_usage(pid_t process, uint64_t memory_bytes);

}  // namespace cugrade
