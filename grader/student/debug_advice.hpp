// Which case `cugrade debug` picks, and the command lines that it gives for it.
#pragma once

#include "grader/report/report.hpp"
#include "harness/debug/gpu_tools.hpp"

namespace cugrade {

struct DebugChoice {
    size_t place = 0;     // Among the cases.
    size_t profiled = 0;  // A profile says most of the timed case.
    std::optional<Finding> finding;
};

// The case named `wanted`; without one, that of the leading finding, or else the first. An unknown name is an Error.
DebugChoice choose_debug_case(const std::vector<SpecCase>& cases, const std::vector<Finding>& findings,
                              const std::string& wanted);

std::string debug_advice(const std::vector<SpecCase>& cases, const DebugChoice& choice, const DebugPrograms& programs,
                         const Toolchain& toolchain, TextStyle style);

}  // namespace cugrade
