// What is wrong in each case, as the spec sees it.
#pragma once

#include "grader/judge/evidence.hpp"

namespace cugrade {

struct JudgedCase {
    const SpecCase* task = nullptr;
    bool ran = false;
    std::vector<Finding> findings;  // From both back ends, with the spec's severities.
    bool was_only_sampled = false;  // Some of its blocks ran, so it has no output to earn points with.

    bool passed() const;  // A race or a leak that leaves the output right does not stop this.
};

// One for each of the evidence's cases.
std::vector<JudgedCase> judge_cases(const Spec& spec, const Evidence& evidence);

// The simulator's record of the counted case, if there is one.
const CaseRun* counted_run(const Evidence& evidence);

bool has_error(const std::vector<Finding>& findings, Kind kind);

void apply_severity(const Spec& spec, Finding& finding);
// Whether a finding makes the verdict `fail`.
bool is_mistake(const Finding& finding);

}  // namespace cugrade
