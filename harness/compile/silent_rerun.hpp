// A program may be run a second time, to confirm a finding. That run must not change the user's files again, and need
// go no further than the launch in question, so its guest is linked with wrappers around the calls that matter.
#pragma once

#include <cstdint>
#include <string>

namespace cugrade {

// The source of the wrappers, in C. The guest leaves once it has made that many launches.
std::string silent_rerun_source(uint64_t launches);

// Has the linker send the calls to them.
std::string silent_rerun_link_option();

}  // namespace cugrade
