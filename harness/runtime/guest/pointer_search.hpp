// Finds the buffers that the program can still reach after solve has returned, as it can a workspace.
#pragma once

#include "harness/runtime/guest/connection.hpp"

namespace cugrade::guest {

// Sets a byte of `found` for each of the sorted ranges: 1 if a static variable or the heap points into it.
void find_pointers(const protocol::Range* ranges, size_t count, Bytes left_out, char* found);

}  // namespace cugrade::guest
