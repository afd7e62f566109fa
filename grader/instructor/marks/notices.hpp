// What the instructor should look at, for the terminal and the class's page alike.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// Joins the holds that many students share. Adds the notices of the submissions that no override has settled, and
// those for errors, unmeasured points and unmarked parts.
void add_notices(ClassMarks& marks, std::vector<Notice> of_submissions);

// The ids of the exercises in which no one has work or an override.
std::vector<std::string> exercises_without_work(const ClassMarks& marks);

struct NoticeGroup {
    std::string kind;
    std::string heading;
    bool needs_action = false;  // Until it is dealt with, some total is absent or incomplete.
    std::vector<const Notice*> notices;
};

// First all that hold a total back, and then the others by kind.
std::vector<NoticeGroup> group_notices(const std::vector<Notice>& notices);

std::string subject_of(const Notice& notice);  // "s001, vector-add"

}  // namespace cugrade
