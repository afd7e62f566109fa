// Looks for the cause of an access that ends a launch, in what the thread's registers and the memory still hold.
// It runs once, after the fault, so the interpreter keeps no records for it.
#include <algorithm>
#include <cstring>
#include <set>

#include "harness/sim/execute/memory_access.hpp"

namespace cugrade::sim {
namespace {

// The pointer that an address was made from is the nearest one that the kernel could have read.
class PointerSearch {
public:
    explicit PointerSearch(uint64_t address) : address_(address) {}

    void look_in(const std::byte* data, uint64_t bytes, const Cause& cause) {
        constexpr uint64_t kMostBytes = 16 << 20;
        for (uint64_t offset = 0, word = 0; offset + sizeof word <= std::min(bytes, kMostBytes);
             offset += sizeof word) {
            std::memcpy(&word, data + offset, sizeof word);
            const uint64_t distance = std::min(address_ - word, word - address_);
            if (distance >= nearest_) continue;
            nearest_ = distance;
            cause_ = cause;
        }
    }

    const Cause& cause() const { return cause_; }

private:
    uint64_t address_;
    // Any further, and a small number could pass for a pointer.
    uint64_t nearest_ = address_ / 2 < 1 << 28 ? address_ / 2 : 1 << 28;
    Cause cause_;
};

Cause source_of_host_pointer(const Context& context, uint64_t address) {
    for (const auto& [allocation, region] : context.machine.regions) {
        if (allocation->host_alias != 0 && address - allocation->host_alias < allocation->bytes)
            return {Cause::Kind::VariableName, allocation->name};
    }
    PointerSearch search(address);
    int64_t number = 0;
    for (const Slot& slot : context.grid.kernel.parameters) {
        const Cause::Kind kind = slot.bytes > sizeof address ? Cause::Kind::ArgumentMember : Cause::Kind::Argument;
        search.look_in(context.grid.parameters.data + slot.offset, slot.bytes, {kind, "", ++number});
    }
    for (const Region* region : context.grid.recent_regions) {
        if (region != nullptr)
            search.look_in(region->data, region->bytes,
                           {Cause::Kind::StoredPointer, region->allocation->description()});
    }
    return search.cause();
}

// The calculations of this function that an address comes from, in the order of the code.
std::set<const Instruction*> calculations_behind(const Context& context, Register address) {
    constexpr size_t kMostRegisters = 256;
    const FunctionCode& function = *context.warp.frames[context.frame].function;
    std::set<const Instruction*> calculations;
    std::vector<Register> reached = {address};
    for (size_t next = 0; next < std::min(reached.size(), kMostRegisters); ++next) {
        for (uint32_t pc = function.entry; pc < function.end; ++pc) {
            const Instruction& instruction = context.grid.code.instructions[pc];
            const bool computes = instruction.op == Op::Compute || instruction.op == Op::Divide;
            if (!computes || instruction.results[0] != reached[next]) continue;
            calculations.insert(&instruction);
            for (const Register source : instruction.sources) {
                if (source >= 0 && std::count(reached.begin(), reached.end(), source) == 0) reached.push_back(source);
            }
        }
    }
    return calculations;
}

// What a calculation on 32 bits last gave in this lane, had it been done without a limit on the size.
std::optional<int64_t> exact_result(const Registers& registers, const Instruction& instruction, int lane) {
    const Operation& operation = instruction.operation;
    const Register result = instruction.results[0];
    if (operation.result.bits != 32 || operation.result.is_float || has_lane(registers.undefined(result), lane))
        return std::nullopt;
    const auto value = [&](Register number) -> int64_t {
        return static_cast<int32_t>(registers.read(number).low[lane]);
    };
    const auto& sources = instruction.sources;
    std::array<int64_t, 3> operands = {value(sources[0]), value(sources[1]), value(sources[2])};
    // `i += step` has overwritten its operand, and so has a copy at the end of the loop.
    for (int index = 0; index < 2 && operation.arithmetic == Arithmetic::Add; ++index) {
        if (operands[index] != value(result)) continue;
        operands[index] = static_cast<int32_t>(value(result) - operands[1 - index]);
        break;
    }
    const auto [first, second, third] = operands;
    int64_t exact = 0;
    switch (operation.arithmetic) {
        case Arithmetic::Add: exact = first + second; break;
        case Arithmetic::Subtract: exact = first - second; break;
        case Arithmetic::Multiply: exact = first * second; break;
        case Arithmetic::MultiplyAdd: exact = first * second + third; break;
        case Arithmetic::ShiftLeft: exact = first * (int64_t{1} << (second & 31)); break;
        default: return std::nullopt;
    }
    // If they differ, an operand has changed since.
    return static_cast<int32_t>(exact) == value(result) ? std::optional(exact) : std::nullopt;
}

Cause cause_of_far_index(const Context& context, const InvalidAccess& access) {
    const Instruction& instruction = access.instruction;
    if (access.offset > 0) {
        constexpr int64_t kWrap = int64_t{1} << 32;
        constexpr int64_t kMostBelowZero = 1 << 16;
        const int64_t index = access.offset / access.buffer.element_bytes(instruction.element_bytes) - kWrap;
        const bool wrapped = index < 0 && index >= -kMostBelowZero && access.buffer.bytes < kWrap / 2;
        return wrapped ? Cause{Cause::Kind::UnsignedBelowZero, "", index} : Cause{};
    }
    for (const Instruction* calculation : calculations_behind(context, instruction.address)) {
        const int64_t exact = exact_result(context.registers, *calculation, first_lane(access.who.lanes)).value_or(0);
        if (exact > INT32_MAX) return {Cause::Kind::IntOverflow, "", exact, context.site_of(*calculation)};
    }
    return {};
}

}  // namespace

Cause find_cause(const Context& context, const InvalidAccess& access) {
    if (access.instruction.op == Op::Fetch) return {};
    if (access.fault == Fault::HostPointer) return source_of_host_pointer(context, access.address);
    return access.fault == Fault::Outside ? cause_of_far_index(context, access) : Cause{};
}

}  // namespace cugrade::sim
