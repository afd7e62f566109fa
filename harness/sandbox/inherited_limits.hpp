// The shell that starts cugrade passes on its ulimits and its umask. They must not decide whether a submission works.
#pragma once

namespace cugrade {

// Raises each soft limit as far as its hard limit allows, and keeps the umask from closing files to their own owner.
// Call it before starting threads.
void lift_inherited_limits();

// Throws an Error that names a hard limit which is too low to compile or run a submission.
void check_inherited_limits();

}  // namespace cugrade
