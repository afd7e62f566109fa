// Questions about this machine's compiler, simulator and GPU, which are answered by trying.
#pragma once

#include <map>

#include "harness/compile/compiler.hpp"

namespace cugrade {

std::string host_compiler_version(const Toolchain& toolchain);

// Compiles a small kernel and runs it. Throws an Error that says what went wrong.
void try_simulator();

// By name: "block" and "grid" have a value for each axis, and the others have one.
using LaunchLimits = std::map<std::string, std::vector<int>>;

LaunchLimits simulator_launch_limits();
// This starts the driver in this process. Call it only once a worker has survived doing so.
LaunchLimits gpu_launch_limits();

}  // namespace cugrade
