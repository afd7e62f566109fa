// What Moodle's grading worksheet says about each submission: its time, an extension, or that it is only a draft.
#pragma once

#include "grader/instructor/submissions/roster.hpp"

namespace cugrade {

// Adds that to the students whom the rows describe. Rows that are not from Moodle are passed over.
void apply_moodle_status(const std::vector<RosterRow>& rows, const TimeZone& zone, std::vector<Student>& students);

}  // namespace cugrade
