// What this machine has to grade with, and whether it is safe to.
#pragma once

#include "grader/instructor/grading/job.hpp"

namespace cugrade {

// The cores that this process may use, or fewer where memory is short.
size_t usable_cores();

struct LocalGpu {
    std::string visible_as;  // For CUDA_VISIBLE_DEVICES.
    GpuInfo info;
};

struct LocalGpus {
    // All of one model, since ratios differ between models. That is the pinned model, if this machine has it.
    std::vector<LocalGpu> devices;
    GpuInfo model;  // With no devices, it says why there are none.
};

// Throws if a GPU is demanded in vain.
LocalGpus find_gpus(const GradingRun& grading);

// Throws if a submission could not be confined, or could include a file that is not its own. `more` are further
// paths that it must not read.
void require_confinement(const GradingRun& grading, std::vector<fs::path> more = {});

}  // namespace cugrade
