// All that was learnt by compiling and running a submission. The score is a pure function of this and the spec.
#pragma once

#include "grader/course/spec/spec.hpp"
#include "harness/plan/plan.hpp"

namespace cugrade {

struct CaseRun {
    size_t case_index = 0;
    Backend backend = Backend::Simulator;
    Record record;
};

struct Evidence {
    std::vector<SpecCase> cases;
    std::vector<Finding> compile_findings;
    std::string compiler_warnings;
    std::vector<CaseRun> runs;
    std::string gpu_name;
    std::string why_no_gpu;   // Why the large cases could not run, if so.
    bool gpu_failed = false;  // There is one, and another try might work.
    double serial_us = 0;     // The yardsticks for the timed case, or 0.
    double tuned_ratio = 0;
    std::string why_not_counted;  // Why the simulator could not count, if only the GPU was asked for.
};

}  // namespace cugrade
