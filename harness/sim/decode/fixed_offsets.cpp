#include "harness/sim/decode/fixed_offsets.hpp"

#include <algorithm>

#include "harness/sim/memory/lanes.hpp"

namespace cugrade::sim {
namespace {

bool adds_or_moves(const Operation& operation) {
    const auto function_of = [](std::string_view mnemonic, int source_count) {
        return find_operation(mnemonic, source_count).value_or(Operation{}).function;
    };
    static const std::array kFunctions = {function_of("add.s64", 2), function_of("add.s32", 2),
                                          function_of("mov.b64", 1), function_of("mov.b32", 1)};
    return std::find(kFunctions.begin(), kFunctions.end(), operation.function) != kFunctions.end();
}

}  // namespace

FixedOffsets::FixedOffsets(const std::vector<BasicBlock>& blocks, uint32_t register_count,
                           const std::vector<Lanes>& constants)
    : constants_(constants), definitions_(register_count) {
    std::vector<bool> is_defined(register_count);
    for (const BasicBlock& block : blocks) {
        for (const Instruction& instruction : block.instructions) {
            for (int index = 0; index < instruction.result_count; ++index) {
                const Register result = instruction.results[index];
                definitions_[result] = is_defined[result] ? nullptr : &instruction;
                is_defined[result] = true;
            }
        }
    }
}

FixedOffsets::Place FixedOffsets::place_of(Register base, uint64_t offset) const {
    constexpr int kMostSteps = 8;
    for (int step = 0; step < kMostSteps && base >= 0; ++step) {
        const Instruction* const maker = definitions_[base];
        if (maker == nullptr || maker->op != Op::Compute || maker->sources[1] >= 0) break;
        if (!adds_or_moves(maker->operation)) break;
        offset += value_in(constants_[~maker->sources[1]], 0);
        base = maker->sources[0];
    }
    // Shared addresses have 32 bits, so a negative constant may not be extended.
    if (base >= 0) return {base, static_cast<uint32_t>(offset)};
    return {kZero, offset + value_in(constants_[~base], 0)};
}

}  // namespace cugrade::sim
