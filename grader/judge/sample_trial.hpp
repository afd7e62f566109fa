// Has the simulator try a sample of the blocks of cases that are too large for it.
#pragma once

#include "grader/judge/evidence.hpp"
#include "harness/compile/compiler.hpp"

namespace cugrade {

// A sample can show a fault, but never that there is none. So only the runs that show one are added to the evidence.
void try_samples(const Spec& spec, Plan plan, Evidence& evidence, const Compiler& compiler);

// Those of a sample's findings that hold for the whole case.
std::vector<Finding> proven_by_sample(const Spec& spec, std::vector<Finding> findings);

}  // namespace cugrade
