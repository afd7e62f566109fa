#include "harness/sim/decode/fixed_offsets.hpp"

#include <algorithm>

#include "harness/sim/memory/lanes.hpp"

namespace cugrade::sim {
namespace {

bool is_one_of(const Operation& operation, std::initializer_list<std::string_view> mnemonics, int source_count) {
    return std::any_of(mnemonics.begin(), mnemonics.end(), [&](std::string_view mnemonic) {
        return find_operation(mnemonic, source_count).value_or(Operation{}).function == operation.function;
    });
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

FixedOffsets::Place FixedOffsets::place_of(const Instruction& access) const {
    constexpr int kMostSteps = 8;
    Register base = access.address;
    auto offset = static_cast<uint64_t>(access.offset);
    for (int step = 0; step < kMostSteps && base >= 0; ++step) {
        const Instruction* const maker = definitions_[base];
        if (maker == nullptr || maker->op != Op::Compute || maker->sources[1] >= 0) break;
        if (!is_one_of(maker->operation, {"add.s64", "add.s32"}, 2) &&
            !is_one_of(maker->operation, {"mov.b64", "mov.b32"}, 1))
            break;
        offset += value_in(constants_[~maker->sources[1]], 0);
        base = maker->sources[0];
    }
    // Shared addresses have 32 bits, so a negative constant may not be extended.
    if (base >= 0) return {base, static_cast<uint32_t>(offset)};
    return {kZero, offset + value_in(constants_[~base], 0)};
}

}  // namespace cugrade::sim
