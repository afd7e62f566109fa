// The worker closes the pages of pinned and managed memory that unfinished work touches, to see host code touch them.
#pragma once

#include "harness/runtime/guest/connection.hpp"

namespace cugrade::guest {

void protect(const protocol::Protection* changes, size_t count);
bool may_be_closed(uint64_t address, uint64_t bytes);

// A system call fails on a closed page, where an instruction would fault. So the worker is asked before one.
void announce_access(const void* address, size_t bytes, bool writes);

}  // namespace cugrade::guest
