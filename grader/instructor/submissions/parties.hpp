// The class, as students alone or in groups, each with the uploads that are theirs.
#pragma once

#include "grader/instructor/submissions/roster.hpp"
#include "grader/instructor/submissions/uploads.hpp"

namespace cugrade {

// One student, before they are joined with their group.
struct Member {
    Student student;
    std::vector<const Upload*> uploads;
    const RosterRow* row = nullptr;
    std::vector<Assumption> if_absent;  // These matter only if no one of their group handed anything in.
};

struct Party {
    std::vector<Student> members;  // With what the roster adds. Their times and lateness are the party's.
    std::vector<const Upload*> uploads;
    std::vector<std::string> commits;  // Those that the roster lists, each once.
};

// With an empty roster, of the submitters alone.
std::vector<Party> form_parties(const Uploads& uploads, const std::vector<RosterRow>& roster,
                                std::vector<Notice>& notices);

}  // namespace cugrade
