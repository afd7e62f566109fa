// Recognises right code that would look like a race if each access were taken alone.
//
// - A volatile load that only steers control, or that a loop waits on, reads a flag: it counts as an atomic. One that
//   fetches data does not, since volatile is no synchronisation. The race checker also finds data behind a flag.
// - A plain load that makes the first guess of an atomicCAS loop, or that spares an atomicMax, counts as one too.
//   So does one that spares an atomicAdd, if the result of that atomicAdd is used.
// - nvcc turns `t == 0 ? s[0] : 0` into a load by every thread and a select. Such a load is checked at the select,
//   for the threads that keep its value.
#pragma once

#include "harness/sim/decode/flow.hpp"

namespace cugrade::sim {

// Also notes which results are used at all, and gives an instruction with no line that of its value's first use.
void recognise_idioms(std::vector<BasicBlock>& ordered, uint32_t register_count, bool is_unoptimised,
                      const std::vector<Lanes>& constants);

}  // namespace cugrade::sim
