// What a stored run depends on, apart from the files that went into it.
#pragma once

#include <string>

namespace cugrade {

// A hash of all of cugrade that judges a file: the program, its helpers, and the sources that it compiles.
// It is equal for copies of one build, wherever they lie.
std::string engine_digest();

// Changes with the machine, its GPUs and their driver. It asks the driver nothing, since starting that is slow.
std::string machine_identity();

}  // namespace cugrade
