// Holds a record to a spec's rules and efficiency limits.
#pragma once

#include "grader/course/spec/spec.hpp"
#include "harness/plan/record.hpp"

namespace cugrade {

double measured_value(const Limit& limit, const Record& record);

// Whether the measure is a ratio, which does not grow with the work that was done.
bool is_average(Measure measure);
double average_of(Measure measure, const Counts& counts);  // Only for such a measure.

// The line that adds most to a measure of the simulator.
SourceLine line_to_blame(Measure measure, const Counters& counters);

// A finding of that kind, at the line most to blame, if the limit is missed.
std::optional<Finding> check_limit(const Limit& limit, Kind kind, const SpecCase& task, const Record& record);

}  // namespace cugrade
