// Code is compiled for an old architecture, so that it runs on most GPUs. Some code needs a newer one.
#pragma once

#include <functional>

#include "harness/compile/compiler.hpp"

namespace cugrade {

// Compiles for `arch`. Only if that fails, it looks for the oldest newer architecture for which the code compiles.
Compiled compile_for_oldest_arch(const Toolchain& toolchain, const std::string& arch,
                                 const std::function<Compiled(const std::string&)>& compile);

// The compute capability that a GPU needs to run this program, such as 80.
int capability_needed_by(const Program& program);

}  // namespace cugrade
