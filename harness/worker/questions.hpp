// What a case starts with, and in a small one what it should end with. Working that out takes a process of its own,
// which is slow to start from a worker that has the GPU open, and a whole class is asked the same.
#pragma once

#include <map>

#include "harness/plan/plan.hpp"
#include "harness/worker/serial.hpp"

namespace cugrade {

struct Question {
    Contents initial;
    Contents expected;  // Empty in a large case.
};

class Questions {
public:
    // Remembers those of the plan's small cases, as far as there is room.
    void work_out(const Plan& plan);
    Question of(const Plan& plan, const Case& task) const;

private:
    std::map<std::string, Question> known_;
    uint64_t bytes_ = 0;
};

}  // namespace cugrade
