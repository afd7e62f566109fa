#pragma once

#include "harness/runtime/calls/link.hpp"

namespace cugrade {

// Whether a process that died of this signal was ended by someone else, unless it is known to have sent it itself.
bool is_from_outside(int signal);

// Says why host code ended, from its exit status and from what its signal handler sent, if anything. A crash that
// may be chance is the machine's doing.
Finding explain_abnormal_exit(const ExitStatus& status, const std::optional<protocol::Request>& signal_report,
                              const AddressSpace& addresses);

}  // namespace cugrade
