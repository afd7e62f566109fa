// The class, as students alone or in groups, each with the uploads that are theirs.
#pragma once

#include "grader/instructor/submissions/uploads.hpp"

namespace cugrade {

// One student, before they are joined with their group.
struct Member {
    Student student;
    std::vector<const Upload*> uploads;
    const RosterRow* row = nullptr;
    std::vector<Assumption> if_absent;  // These matter only if no one of their group handed anything in.
    bool is_in_section = false;         // Their group in the roster has work, but is too large to be real.
};

// Adds an assumption to each student whose work may lie under another name: in a second folder or archive, such as
// "s001 (1).zip", in a submission that matches no row of the roster, or in a loose file.
void doubt_owners(std::vector<Member>& members, const std::vector<std::string>& loose_work, bool has_roster);

struct GroupPart : UploadPart {
    Place place;
    bool is_from_platform = false;
};

// A student who works alone is a group of one.
struct StudentGroup {
    std::vector<Student> members;  // With what the roster adds. Their time is the latest of the group's.
    std::vector<GroupPart> parts;
    std::vector<std::string> commits;  // Those that the roster lists, each once.
    std::optional<Instant> deadline;   // The latest of its members'.
    // By a member's id, where only the roster's column says that the other uploads are theirs too.
    std::map<std::string, std::set<size_t>> own_uploads;
    bool is_in_section = false;
};

// With an empty roster, of the submitters alone.
std::vector<StudentGroup> form_groups(const Uploads& uploads, std::vector<RosterRow> roster,
                                      std::vector<Notice>& notices);

}  // namespace cugrade
