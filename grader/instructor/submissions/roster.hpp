// The class list: a table of the instructor's own, a Canvas gradebook or a Moodle worksheet.
#pragma once

#include <set>

#include "grader/instructor/submissions/submissions.hpp"

namespace cugrade {

struct RosterRow {
    Student student;           // With the id that they get if no upload gives them one. The name may be empty.
    std::string id;            // As the roster has it; may be any of the student's identities.
    std::string folder;        // The name of their folder or clone.
    bool tells_group = false;  // The roster has a column for that, so an empty one means that they work alone.
    std::string status;        // These two are from Moodle's worksheet.
    std::string due_date;
};

// Throws an Error that starts with the file's name, and its line where one is at fault.
std::vector<RosterRow> read_roster(const fs::path& file, const TimeZone& zone);

struct RosterMatch {
    std::map<size_t, size_t> row_by_submitter;
    std::set<size_t> doubtful_rows;  // Not matched, since they fit several submitters, or share one with another row.
};

// By the surest key first, and by name last. Two are matched only if neither fits anyone else as well.
RosterMatch match_with_roster(const std::vector<Student>& submitters, const std::vector<RosterRow>& roster);

// Whether a file's name has the student's id, number, login or name in it, as "s001_lab1" does.
bool mentions(const std::string& file_name, const RosterRow& row);

// Adds what Moodle's worksheet says about each submission: its time, an extension, or that it is only a draft.
void apply_moodle_status(const std::vector<RosterRow>& rows, const TimeZone& zone, std::vector<Student>& students);

}  // namespace cugrade
