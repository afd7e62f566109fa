// The class, as students alone or in groups, each with the uploads that are theirs.
#pragma once

#include "grader/intake/roster.hpp"
#include "grader/intake/uploads.hpp"

namespace cugrade {

struct Party {
    std::vector<Student> members;  // With what the roster adds. Their times and lateness are the party's.
    std::vector<const Upload*> uploads;
    std::vector<std::string> commits;  // Those that the roster lists, each once.
    bool is_in_doubt = false;          // Has no upload for sure, though one may be theirs.
};

// With an empty roster, of the submitters alone.
std::vector<Party> form_parties(const Uploads& uploads, const std::vector<RosterRow>& roster,
                                std::vector<Notice>& notices);

}  // namespace cugrade
