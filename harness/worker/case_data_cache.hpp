// What a case starts with, and in a small one what it should end with.
#pragma once

#include <map>

#include "harness/plan/plan.hpp"
#include "harness/worker/serial.hpp"

namespace cugrade {

struct CaseData {
    Contents initial;
    Contents expected;  // Empty in a large case.
};

class CaseDataCache {
public:
    explicit CaseDataCache(const Plan& plan) : plan_(plan) {}

    // Does the small cases now, as far as there is room, so that nobody has to wait for the GPU meanwhile.
    void work_out();
    CaseData of(const Case& task) const;  // One of the plan's.

private:
    const Plan& plan_;
    std::map<const Case*, CaseData> known_;
};

}  // namespace cugrade
