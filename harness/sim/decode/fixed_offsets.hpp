// Tells whether two accesses of one function are to the same place, though nvcc writes one as [p+4] and the other as
// [q] after `q = p + 4`.
#pragma once

#include "harness/sim/decode/flow.hpp"

namespace cugrade::sim {

class FixedOffsets {
public:
    FixedOffsets(const std::vector<BasicBlock>& blocks, uint32_t register_count, const std::vector<Lanes>& constants);

    bool reach_same_place(const Instruction& one, const Instruction& other) const {
        return place_of(one.address, one.offset) == place_of(other.address, other.offset);
    }
    bool points_at(Register pointer, const Instruction& access) const {
        return place_of(pointer, 0) == place_of(access.address, access.offset);
    }

private:
    using Place = std::pair<Register, uint64_t>;  // A register, and what is added to it.

    Place place_of(Register base, uint64_t offset) const;

    const std::vector<Lanes>& constants_;
    std::vector<const Instruction*> definitions_;  // By register; null unless it has exactly one.
};

}  // namespace cugrade::sim
