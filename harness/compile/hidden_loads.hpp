#pragma once

#include "harness/compile/compiler.hpp"

namespace cugrade {

// Whether there is a sign that the optimiser moved a load behind a test, or removed one. Where a build with -G would
// double the wait, it needs this reason.
bool may_have_hidden_a_load(const Compiled& compiled);

}  // namespace cugrade
