// What a run must not undo of the earlier runs into the same folder.
#pragma once

#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/marks/overrides.hpp"

namespace cugrade {

// Throws if the folder holds the marks of another assignment, which this run would replace.
void refuse_other_assignment(const History& history, const Policy& policy, const fs::path& folder);

// Adds each student who earned points in an earlier run and is not among these submissions, so that they are held back
// and not forgotten. The override `confirm` lets one go.
void add_former_students(History history, const std::vector<Override>& overrides, Intake& intake);

// For the exercises that earned points in an earlier run, and have no work now.
std::vector<Assumption> doubts_about_lost_work(const StudentMarks& marked, const Policy& policy,
                                               const std::map<std::string, PastMark>& past);

}  // namespace cugrade
