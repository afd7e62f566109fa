// Explains why an exercise's adapter cannot call a student's file.
#pragma once

#include <string_view>

#include "harness/compile/snapshot.hpp"

namespace cugrade {

// `finding` has the compiler's errors, the first of which lies in the adapter. This adds how the stub declares the
// functions that the adapter calls, and points at the student's own version of the one that the errors name.
void explain_wrong_signature(Finding& finding, const Snapshot& snapshot, const Supplied& supplied);

// For a stub that has blanks, and so never compiles. Returns the student's first error if it lies in the supplied code,
// the stub has it too, and no blank explains it. Empty otherwise.
std::string error_despite_blanks(const std::string& errors, const std::string& stub_errors, const Supplied& supplied);

}  // namespace cugrade
