// Where the names of folders and files leave it unsure whose work is whose.
#pragma once

#include "grader/instructor/submissions/parties.hpp"

namespace cugrade {

// Adds an assumption to each student whose work may lie under another name: in a second folder or archive, such as
// "s001 (1).zip", in a submission that matches no row of the roster, or in a loose file.
void doubt_owners(std::vector<Member>& members, const std::vector<std::string>& loose_work, bool has_roster);

}  // namespace cugrade
