// A compiled program without its source or line information, which can be taken to another machine.
#pragma once

#include "harness/compile/compiler.hpp"

namespace cugrade {

struct PortableProgram {
    std::string processor;  // "x86_64"
    std::string nvcc;       // The version that compiled it.
    std::string runtime;    // A digest of the guest's runtime, which has to match the worker.
    std::string host;       // The executable.
    std::string device;     // The PTX.
};

PortableProgram make_portable(const Program& program, const Compiler& compiler);

// Ready for a GPU such as 90 with a driver such as 13000. Throws why it cannot be used here.
Program unpack_portable(const PortableProgram& portable, int compute_capability, int driver_version,
                        const Compiler& compiler);

}  // namespace cugrade
