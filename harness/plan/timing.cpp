#include "harness/plan/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cugrade {
namespace {

constexpr size_t kMostRounds = 101;
constexpr size_t kFewestSlowRounds = 3;
constexpr double kMostStudentUs = 300'000;
constexpr double kWantedError = 0.001;
constexpr double kRoughError = 0.003;
constexpr double kDisturbedSpread = 0.05;
constexpr double kMostTakenFromSlowCode = 0.01;

}  // namespace

double median(std::vector<double> samples) {
    if (samples.empty()) return 0;
    std::sort(samples.begin(), samples.end());
    return (samples[samples.size() / 2] + samples[(samples.size() - 1) / 2]) / 2;
}

double smooth_median(const std::vector<double>& samples) {
    if (samples.size() < kFewestRounds) return median(samples);  // Among so few, one outlier is in half the pairs.
    std::vector<double> means;
    for (size_t first = 0; first < samples.size(); ++first) {
        for (size_t second = first; second < samples.size(); ++second)
            means.push_back((samples[first] + samples[second]) / 2);
    }
    return median(std::move(means));
}

double spread(std::vector<double> samples) {
    const double middle = median(samples);
    if (middle <= 0) return 0;
    std::sort(samples.begin(), samples.end());
    return (samples[samples.size() - 1 - samples.size() / 4] - samples[samples.size() / 4]) / middle;
}

bool timed_enough(const Times& times, const TimingGoal& goal) {
    const size_t rounds = times.student_us.size();
    if (rounds < kFewestSlowRounds) return false;
    const double ratio = median(times.student_us) / median(times.reference_us);
    const double spent_us = std::accumulate(times.student_us.begin(), times.student_us.end(), 0.0);
    if (ratio > 1.25 * goal.zero_ratio || rounds >= kMostRounds) return true;
    if (rounds < kFewestRounds) return false;
    // For normal noise, a median's standard error is 0.93 of the interquartile range over the root of the count.
    const double error = 0.93 * std::hypot(spread(times.student_us), spread(times.reference_us)) /
                         std::sqrt(static_cast<double>(rounds));
    const bool verdict_is_clear = std::abs(ratio / goal.threshold_ratio - 1) > 4 * error;
    const double wanted_error =
        goal.only_for_marks && goal.max_us == 0 && ratio < goal.threshold_ratio ? kRoughError : kWantedError;
    return verdict_is_clear && (error < wanted_error || spent_us > kMostStudentUs);
}

bool was_disturbed(const Times& times, double share_taken, const TimingGoal& goal) {
    // Others interrupt a long kernel more often than a short one, so even a small share can raise a ratio.
    const double student_us = median(times.student_us);
    const double ratio = student_us / median(times.reference_us);
    const bool is_slow = ratio > goal.threshold_ratio || (goal.max_us > 0 && student_us > goal.max_us);
    const bool may_have_cost_points = is_slow && ratio * (1 - share_taken) < goal.zero_ratio;
    return spread(times.reference_us) > kDisturbedSpread ||
           share_taken > (may_have_cost_points ? kMostTakenFromSlowCode : kMostTakenByOthers);
}

}  // namespace cugrade
