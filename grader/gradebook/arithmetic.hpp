// From a result to a mark, and from marks to a total. docs/policy.md gives the order of the steps.
#pragma once

#include "grader/gradebook/decisions.hpp"
#include "grader/gradebook/lateness.hpp"
#include "grader/gradebook/marks.hpp"
#include "grader/policy/shares.hpp"

namespace cugrade {

Mark mark_of(const ExerciseResult& result, const AssignedExercise& assigned, const Policy& policy);
void keep_if_higher(Mark& mark, double earlier_points);
void apply_overrides(Mark& mark, const Decisions& decisions);

// Fills in the rest, from the marks.
void add_up(StudentMarks& student, const Policy& policy, const Lateness& lateness, const Decisions& decisions);

}  // namespace cugrade
