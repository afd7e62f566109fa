// Outputs that take no work, which an exercise must not accept.
#pragma once

#include "grader/instructor/author/proof.hpp"

namespace cugrade {

// Judges zeros, and a copy of each input, as the output of every small case.
Claim trivial_outputs_claim(const Exercise& exercise, const Spec& spec, uint64_t seed, const Compiler& compiler);

}  // namespace cugrade
