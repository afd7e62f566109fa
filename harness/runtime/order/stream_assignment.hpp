// Puts the work of a batch into a GPU's streams, so that it overlaps wherever the program lets it.
//
// The program's own stream does not matter, only what each piece waits for. So work that has a fixed order stays in one
// stream and needs no events, even if the program used many streams for it.
#pragma once

#include "harness/runtime/device/device.hpp"
#include "harness/runtime/order/stream_command.hpp"

namespace cugrade {

// `owners` has the command of each piece of work, in the order of issue.
std::vector<StreamAssignment> assign_streams(std::span<const StreamCommand* const> owners);

}  // namespace cugrade
