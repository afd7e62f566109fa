// A finding with all its fields, for cugrade's own messages and caches. Reports have their own form.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/plan/finding.hpp"

namespace cugrade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, severity, message, where, related, title, hint, case_name, launch,
                                   host_frames, needs_confirming, may_be_chance, is_stall)

}  // namespace cugrade
