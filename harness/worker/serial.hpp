#pragma once

#include <optional>
#include <string>

#include "harness/runtime/device/contents.hpp"

namespace cugrade {

// An exercise's serial.cpp. If it throws, crashes or never ends, that is a CourseError.
class Serial {
public:
    explicit Serial(std::string library) : library_(std::move(library)) {}

    // What a case starts with: random values and data files, and then the work of `generate`.
    Contents start(const Case& task) const;
    // Changes the generated arguments. The outputs' contents may be empty.
    void generate(const Case& task, uint64_t seed, Contents& contents) const;

    // Turns a case's initial contents into the expected ones.
    void solve(const Case& task, Contents& contents) const;
    // Of solve, in microseconds of CPU time. A crash or a hang here ends the worker.
    double time(const Case& task) const;

    // How the checked outputs are wrong, if they are. Call it only if the other outputs are right: `check` trusts them.
    // `initial` needs only the arguments that are read, and the other two only those that are written.
    std::optional<Mismatch> check(const Case& task, const Contents& initial, const Contents& actual,
                                  const Contents& expected) const;

private:
    std::string library_;
};

}  // namespace cugrade
