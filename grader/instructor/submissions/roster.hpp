// The class list: a table of the instructor's own, a Canvas gradebook or a Moodle worksheet.
#pragma once

#include "grader/instructor/submissions/intake.hpp"

namespace cugrade {

struct RosterRow {
    std::string place;         // FILE:LINE
    Student student;           // With the id that they get if no upload gives them one. The name may be empty.
    std::string id;            // As the roster has it; may be any of the student's identities.
    std::string folder;        // The name of their folder or clone.
    bool tells_group = false;  // The roster has a column for that, so an empty one means that they work alone.
    std::string status;        // These two are from Moodle's worksheet.
    std::string due_date;
};

// Throws an Error that starts with the file's name, and its line where one is at fault.
std::vector<RosterRow> read_roster(const fs::path& file, const TimeZone& zone);

}  // namespace cugrade
