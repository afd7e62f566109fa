#pragma once

#include "grader/instructor/marks/lateness.hpp"

namespace cugrade {

// From submission_metadata.json, never from the clock, so that a regrade changes nothing. The deadline and the penalty
// are the policy's. An extension, in the policy or on Gradescope, serves a whole group. If the file is of no use,
// nothing is taken off, and the note says so.
Lateness gradescope_lateness(const fs::path& metadata, Policy policy);

}  // namespace cugrade
