// Finds the roster's row for each student who handed something in.
#pragma once

#include <set>

#include "grader/instructor/submissions/roster.hpp"

namespace cugrade {

struct Pairing {
    std::map<size_t, size_t> row_by_submitter;
    std::set<size_t> doubtful_rows;  // Unpaired, since they fit several submitters, or share one with another row.
};

// By the surest sign first, and by name last. Two are paired only if neither fits anyone else as well.
Pairing pair_with_roster(const std::vector<Student>& submitters, const std::vector<RosterRow>& roster);

// Whether a file's name has the student's id, number, login or name in it, as "s001_lab1" does.
bool mentions(const std::string& file_name, const RosterRow& row);

}  // namespace cugrade
