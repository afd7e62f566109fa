// From a result to a mark, and from marks to a total. docs/policy.md gives the order of the steps.
#pragma once

#include "grader/instructor/marks/lateness.hpp"
#include "grader/instructor/marks/marks.hpp"
#include "grader/judge/weights.hpp"

namespace cugrade {

Mark mark_of(const ExerciseResult& result, const AssignedExercise& assigned, const Policy& policy);
void keep_if_higher(Mark& mark, double earlier_points);
void apply_overrides(Mark& mark, const std::string& student, const std::string& part, const OverrideList& overrides);

// Fills in the rest, from the marks. The late penalty takes no total below `earlier_total`. Returns what the work has
// earned after that penalty, if it decides the total.
std::optional<double> add_up(StudentMarks& student, const Policy& policy, const Lateness& lateness,
                             const OverrideList& overrides, double earlier_total = 0);

}  // namespace cugrade
