// The overrides that change what was handed in, or when.
#pragma once

#include "grader/instructor/marks/overrides.hpp"

namespace cugrade {

// Call it between take_in and the judging. A replacement from outside is copied under `staging`/.replaced, with the
// student's headers beside it. Throws an Error that starts with FILE:LINE: if a `file` names nothing.
void use_replacements(std::vector<Override>& overrides, Intake& intake, const fs::path& staging);

}  // namespace cugrade
