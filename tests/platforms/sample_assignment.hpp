// One small assignment and one student's work on it, which every service grades. They share compiled files by content.
#pragma once

#include "tests/platforms/external_tools.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {

constexpr const char* kSecretSeed = "918273645";
constexpr const char* kHiddenSize = "4321";
constexpr int kFaultyLine = 3;

// first-kernel, for 5 points; vector-add, for 20 and with a hidden case; grid-stride, for 10.
// The deadline is noon on 2 October 2026, in UTC, and each day after it costs a tenth.
class SampleAssignment {
public:
    SampleAssignment();

    const fs::path& path() const { return course_.path(); }
    fs::path policy() const { return path() / "policy.yaml"; }

    // For a service's steps: they find nvcc, and any attempt at a download fails.
    ProcessOptions offline(const fs::path& folder) const;

    // A new clone of the bare repository to which the student has pushed: first-kernel solved, vector-add
    // overrun_that_forges(), and grid-stride untouched.
    void check_out(const fs::path& folder) const;

private:
    void hand_out_and_push() const;

    TemporaryCourse course_;
};

const SampleAssignment& assignment();

// It has no guard, and prints workflow commands, markup and bytes that XML forbids.
std::string overrun_that_forges();

}  // namespace cugrade
