// Holds a record to a spec's rules and efficiency limits.
#pragma once

#include "grader/course/spec/spec.hpp"
#include "harness/plan/record.hpp"

namespace cugrade {

// A finding of that kind, at the line most to blame, if the limit is missed.
std::optional<Finding> check_limit(const Limit& limit, Kind kind, const SpecCase& task, const Record& record);

}  // namespace cugrade
