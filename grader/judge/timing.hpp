// Holds measured times to a spec's thresholds.
#pragma once

#include "grader/judge/result.hpp"

namespace cugrade {

// The strictest of the spec's limits that name this GPU, or 0.
double max_us_on(const TimingSpec& spec, const std::string& gpu_name);

TimingResult summarise_times(const TimingSpec& spec, const SpecCase& task, const Times& times,
                             const std::string& gpu_name);

std::optional<Finding> check_time(const TimingResult& timing);

// The same code may be quick on the next GPU, so the student has to be told.
Finding slow_doubles_warning(const TimingResult& timing);

// From 1 at the threshold, falling in a straight line to 0 at the spec's zero_ratio.
double time_credit(const TimingSpec& spec, const TimingResult& timing);

std::string duration_text(double microseconds);  // 298.2 µs, 40.33 ms

}  // namespace cugrade
