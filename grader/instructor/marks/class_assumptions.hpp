// The assumptions that show only beside the rest of the class, or beside the other overrides.
#pragma once

#include "grader/instructor/marks/gradebook.hpp"
#include "grader/instructor/marks/history.hpp"

namespace cugrade {

struct AssignedOverrides {
    std::vector<OverrideList> by_student;
    OverrideList for_anyone;  // They would change a mark, but name no one whom this run or an earlier one knows.
};

// Adds a notice for each override that has no effect.
AssignedOverrides assign_overrides(const std::vector<Override>& overrides, const std::vector<Student>& students,
                                   const History& history, std::vector<Notice>& notices);

// A student's own row below that of their group is no contradiction, and gets only a notice.
std::vector<Assumption> contradictions_among(const OverrideList& overrides, const Student& student,
                                             std::vector<Notice>& notices);

// For each student, given the marks of the assumed readings.
std::vector<std::vector<Assumption>> class_assumptions(const ClassMarks& marks, const OverrideList& for_anyone,
                                                       const Gradebook& gradebook);

}  // namespace cugrade
