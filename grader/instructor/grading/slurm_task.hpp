// One task of a job array. All that passes between it and the command is files in the output folder.
#pragma once

#include "harness/base/files.hpp"

namespace cugrade {

struct TaskFiles {
    fs::path folder;  // The array's.
    std::string index;

    fs::path job() const { return folder / (index + ".job"); }
    fs::path log() const { return folder / (index + ".log"); }
    fs::path done() const { return folder / (index + ".done"); }  // Written last.
};

// The array's job.sh.
std::string job_script(const fs::path& folder);

}  // namespace cugrade
