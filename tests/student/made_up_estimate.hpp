// Results with an estimate, made up so that a test needs no nvcc.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

// A kernel whose time all goes to one bound, on line 7. The task needs 100 µs of the H100's DRAM.
inline EstimateResult estimate_bound_by(Bound bound, double us = 1000) {
    EstimateResult estimate{.case_name = "n=1000", .model = find_model("H100")};
    estimate.task_bytes = 100e3 * estimate.model.dram_gb_per_s;
    ByBound share_us;
    share_us[bound] = us;
    estimate.student = {.us = us, .share_us = share_us, .dram_bytes = estimate.task_bytes};
    estimate.student.kernels = {{.launches = 1,
                                 .us = us,
                                 .share_us = share_us,
                                 .launch = "add<<<4, 256>>>",
                                 .occupancy = {8, 1},
                                 .registers = 16}};
    estimate.student.lines = {{{"kernel.cu", 7}, share_us}};
    estimate.counters.lines = {{{"kernel.cu", 7},
                                {.instructions = 10,
                                 .active_lanes = 320,
                                 .load_sectors = 40,
                                 .ideal_sectors = 40,
                                 .ideal_shared_passes = 10}}};
    estimate.reference = {.us = 250, .dram_bytes = estimate.task_bytes};
    estimate.tuned = {.us = 200, .dram_bytes = estimate.task_bytes / 2};
    estimate.ratio = us / estimate.reference.us;
    return estimate;
}

inline ExerciseResult pass_with(const EstimateResult& estimate, const fs::path& file = "kernel.cu") {
    return {.name = "02-vector-add", .file = file, .verdict = Verdict::Pass, .estimate = estimate};
}

inline TimingResult measured_as(double us, const std::string& device = "Tesla T4") {
    return {.case_name = "n=1000", .device = device, .median_us = us, .reference_us = 2000, .ratio = us / 2000};
}

}  // namespace cugrade
