// For a test that cannot run on this machine. It shows as skipped, and so does its suite, unless something failed.
//
//     if (::geteuid() != 0) skip_test("it needs root");
#pragma once

#include <string>

namespace cugrade {

// The exit status of a suite in which nothing failed, but something was skipped.
constexpr int kSuiteSkipped = 77;

// Leaves the test case. Call it outside CHECK and REQUIRE, which would take it for a failure.
[[noreturn]] void skip_test(const std::string& reason);

// For a test case that leaves out one of its parts, and goes on.
void skip_part(const std::string& reason);

}  // namespace cugrade
