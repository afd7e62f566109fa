// What can bound an estimate, in a student's words, and what to try against it.
#pragma once

#include <string>
#include <string_view>

#include "harness/plan/estimate.hpp"

namespace cugrade {

struct BoundInfo {
    std::string_view name;    // In JSON.
    std::string_view phrase;  // After "bound by".
    std::string_view advice;
};

const BoundInfo& info_of(Bound bound);

// The line with the largest share of that bound's time, if any has a share.
SourceLine line_to_blame(const Estimate& estimate, Bound bound);
// The kernel with the largest share of that bound's time. Null if no kernel ran.
const KernelEstimate* kernel_to_blame(const Estimate& estimate, Bound bound);
// The one thing to try next. It starts in lower case, as a hint does.
std::string advice_for(const Estimate& estimate);

// An estimate has two digits at best: "610 µs", "4.3".
std::string rough_duration(double microseconds);
std::string rough_ratio(double ratio);
std::string with_article(const std::string& model_name);  // "an H100", "a T4"

}  // namespace cugrade
