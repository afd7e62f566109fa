// A hint for the cause of a finding, where the launches or the other cases show that cause. Otherwise there is none:
// a guess sends a beginner the wrong way. Pure.
#pragma once

#include "grader/judge/diagnose.hpp"

namespace cugrade {

// From one record alone, as `run` has it.
std::string_view hint_from_record(const Finding& finding, const Record& record);

std::string_view hint_from_cases(const Finding& finding, const Spec& spec, const Evidence& evidence,
                                 const std::vector<CaseDiagnosis>& cases);

}  // namespace cugrade
