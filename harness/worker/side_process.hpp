// Runs an author's code in a copy of the worker, so that nothing it does can end the worker or damage an answer.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/runtime/device/contents.hpp"

namespace cugrade {

// A copy of a buffer that a side process shares with the worker. It ends at a page that nothing may touch.
class FencedCopy {
public:
    FencedCopy(std::string name, std::span<const std::byte> bytes);
    FencedCopy(const FencedCopy&) = delete;
    FencedCopy& operator=(const FencedCopy&) = delete;
    ~FencedCopy();

    std::span<std::byte> bytes() const { return bytes_; }
    // "past the end of `a`", if the address is in a fence. Otherwise empty.
    std::string trespass(const std::byte* address) const;

private:
    std::string name_;
    std::span<std::byte> whole_;
    std::span<std::byte> bytes_;
};

struct SideOutcome {
    std::string text;   // The start of what the code returned.
    std::string fault;  // If it did not return, a clause that says why: "crashed ...".
};

// `seconds` are of CPU time. The worker sees no change to memory but that in the `copies`.
SideOutcome run_aside(const std::function<std::string()>& code, const std::vector<const FencedCopy*>& copies,
                      unsigned seconds);

}  // namespace cugrade
