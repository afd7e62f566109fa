// When there are enough samples, and whether they can be believed.
#pragma once

#include "harness/plan/record.hpp"

namespace cugrade {

constexpr size_t kFewestRounds = 15;

double median(std::vector<double> samples);
// The median of the means of all pairs. Times on an H100 fall into two groups a microsecond apart, between which a
// plain median jumps; this ignores outliers as well, but moves smoothly.
double smooth_median(const std::vector<double>& samples);
// The interquartile range, as a share of the median.
double spread(std::vector<double> samples);

struct TimingGoal {
    double threshold_ratio = 0;   // Timing goes on while the verdict at this ratio is unclear,
    double zero_ratio = 0;        // and stops early far past this one.
    bool only_for_marks = false;  // Below the threshold all ratios earn the same, so there it may be rougher.
    double max_us = 0;            // A limit on the time itself, or 0.
};

bool timed_enough(const Times& times, const TimingGoal& goal);

constexpr const char* kGpuWasBusy = "another process was using the GPU";
// A display takes a little of any GPU.
constexpr double kMostTakenByOthers = 0.1;

// Only the reference's times, and the share of the GPU's time that other programs took, can show a disturbance: a
// submission must not be able to void its own measurement.
bool was_disturbed(const Times& times, double share_taken, const TimingGoal& goal);

}  // namespace cugrade
