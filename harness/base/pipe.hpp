#pragma once

#include <fcntl.h>

#include <array>

#include "harness/base/descriptor.hpp"
#include "harness/base/error.hpp"

namespace cugrade {

// Both ends close on exec.
struct Pipe {
    Descriptor source;
    Descriptor sink;

    explicit Pipe(int flags = 0) {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC | flags) != 0) throw_system_error("cannot make a pipe");
        source = Descriptor(ends[0]);
        sink = Descriptor(ends[1]);
    }
};

}  // namespace cugrade
