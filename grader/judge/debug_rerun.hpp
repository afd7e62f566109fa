// When to run code again built with -G, and what that shows. The optimiser can invent what looks like a bug, such as a
// shared load that the source guards. It can also erase a real one, such as an unset variable, or a load before its
// guard. Pure.
#pragma once

#include "grader/judge/context.hpp"
#include "harness/plan/run.hpp"

namespace cugrade {

// It has no cases if no rerun is needed.
Request debug_rerun_of(const Run& simulated, const JudgeContext& context);

// The simulated records without the findings that the rerun disproves, and with those that only the rerun shows.
std::vector<Record> confirmed_records(const Run& simulated, const Run* rerun);

// Neither side is in the user's files. CUB orders some of its own accesses by what it knows of the hardware, as when
// thrust::unique works in place.
bool is_race_within_library(const Finding& finding);

}  // namespace cugrade
