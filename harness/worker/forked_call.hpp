// Runs an author's code in a copy of the worker, so that nothing it does can end the worker or damage an answer.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/runtime/device/contents.hpp"

namespace cugrade {

// A copy of a buffer that a forked process shares with the worker. It ends at a page that nothing may touch.
class GuardedCopy {
public:
    GuardedCopy(std::string name, std::span<const std::byte> bytes);
    GuardedCopy(const GuardedCopy&) = delete;
    GuardedCopy& operator=(const GuardedCopy&) = delete;
    ~GuardedCopy();

    std::span<std::byte> bytes() const { return bytes_; }
    // "past the end of `a`", if the address is in a guard region. Otherwise empty.
    std::string describe_overrun(const std::byte* address) const;

private:
    std::string name_;
    std::span<std::byte> whole_;
    std::span<std::byte> bytes_;
};

struct ForkedOutcome {
    std::string text;   // The start of what the code returned.
    std::string fault;  // If it did not return, a clause that says why: "crashed ...".
};

// `seconds` are of CPU time. The worker sees no change to memory but that in the `copies`.
ForkedOutcome call_in_fork(const std::function<std::string()>& code, const std::vector<const GuardedCopy*>& copies,
                           unsigned seconds);

}  // namespace cugrade
