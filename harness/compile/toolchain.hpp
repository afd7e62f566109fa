// Finds nvcc and the programs that go with it.
#pragma once

#include <string>

#include "harness/base/error.hpp"
#include "harness/compile/compiler.hpp"

namespace cugrade {

// nvcc is there, but g++ or binutils is not.
class HostCompilerError : public Error {
public:
    using Error::Error;
};

// Starts no process once the cache knows this nvcc. Throws an Error that says how to get what is missing.
Toolchain find_toolchain();

// "75" for compute_75 or sm_75, "90a" for sm_90a. One that the toolkit lacks is an Error.
std::string architecture_number(const Toolchain& toolchain, const std::string& arch);

}  // namespace cugrade
