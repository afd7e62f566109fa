// What this machine has to grade with, and whether it is safe to.
#pragma once

#include "grader/instructor/grading/attempts.hpp"

namespace cugrade {

// The cores that this process may use, or fewer where memory is short.
size_t usable_cores();

struct LocalGpu {
    std::string visible_as;  // For CUDA_VISIBLE_DEVICES.
    GpuInfo info;
};

struct LocalGpus {
    std::vector<LocalGpu>
        cards;        // All of one model, the pinned one if there is such, since ratios differ between models.
    GpuInfo absence;  // Why there are none, if so.
    GpuOffer offer = GpuOffer::None;
};

// Throws if a GPU is demanded in vain.
LocalGpus find_gpus(const GradingRun& grading);

// Throws if a submission could not be confined, or could include a file that is not its own. `more` are further
// paths that it must not read.
void require_confinement(const GradingRun& grading, std::vector<fs::path> more = {});

}  // namespace cugrade
