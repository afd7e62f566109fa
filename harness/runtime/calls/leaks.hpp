// Memory that was not freed. A workspace, which solve keeps in order to use it again, is no leak.
#pragma once

#include <set>

#include "harness/runtime/calls/runtime.hpp"

namespace cugrade {

class Leaks {
public:
    // The guest has to be waiting for its next case.
    void report_after_solve(Runtime& runtime);
    void report_at_exit(Runtime& runtime);

private:
    void report(Runtime& runtime, std::vector<const Allocation*> leaked, Severity severity);
    std::vector<const Allocation*> unreported(const Runtime& runtime) const;

    uint64_t calls_ = 0;
    std::map<uint64_t, uint64_t> left_in_call_;  // By the buffer's serial.
    std::set<std::vector<uint64_t>> pool_lines_;
    std::set<uint64_t> reported_;
};

}  // namespace cugrade
