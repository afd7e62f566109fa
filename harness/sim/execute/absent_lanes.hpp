// What a shuffle gives for a lane that does not take part. CUDA leaves that open, but GPUs give 0, and NVIDIA's own
// reduction adds that 0 to its sum.
//
// So the value counts as undefined, with an origin that tells what has happened to it:
// - AbsentZero: it has only been copied.
// - AddedZero: it went into a sum, which it did not change. A use of the sum is a warning.
// - Shuffle: anything else was done with it, such as a maximum. It is an error if the result comes to matter.
#pragma once

#include "harness/sim/execute/machine.hpp"

namespace cugrade::sim {

struct AbsentLane {
    int reader = 0;
    int lane = 0;
    bool is_in_mask = false;
    bool runs_along = false;  // It runs the shuffle too, with another mask. A GPU then gives its value, and not 0.
};

Shadow shadow_from_absent_lane(const Context& context, const Instruction& shuffle, const AbsentLane& absent);

// For a value that is stored, or used in any other way than arithmetic.
Shadow after_use(const Context& context, Shadow shadow);

// The sources of one lane's calculation that come from absent lanes. A set of sources has a bit for each.
class AbsentOperands {
public:
    AbsentOperands(const Context& context, const Instruction& instruction, int lane, uint32_t undefined_sources);

    bool is_still_zero(uint64_t result) const;
    uint32_t harmless() const { return harmless_; }

    // The result's shadow, if it is still zero; or else if no other source is undefined.
    Shadow zero() const;
    Shadow sum() const;

private:
    const Context& context_;
    const Instruction& instruction_;
    uint32_t undefined_;
    uint32_t zeros_ = 0;
    uint32_t harmless_ = 0;
    OriginId zero_origin_ = 0;
    OriginId sum_origin_ = 0;
};

}  // namespace cugrade::sim
