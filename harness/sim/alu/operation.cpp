#include "harness/sim/alu/operation.hpp"

#include <bit>

#include "harness/sim/alu/form.hpp"
#include "harness/sim/alu/mnemonic.hpp"

namespace cugrade::sim {
namespace alu {
namespace {

constexpr std::array kFamilies{move_forms,        integer_forms,        logic_forms,           compare_forms,
                               float_forms,       convert_forms,        bit_field_forms,       carry_forms,
                               approximate_forms, packed_integer_forms, sign_and_extreme_forms};

// PTX has no literals of the small float types: they are written as bits.
OperandType operand_of(Type type) {
    return {static_cast<uint8_t>(width(type)), type == Type::F32 || type == Type::F64};
}

OperandType operand_of(char letter, Modifiers modifiers) {
    switch (letter) {
        case 't': return operand_of(modifiers.type);
        case 's': return operand_of(modifiers.source);
        case 'w': return {static_cast<uint8_t>(2 * width(modifiers.type))};
        case 'p': return operand_of(Type::Pred);
        default: return operand_of(Type::U32);
    }
}

std::string_view sources_of(const Form& form) { return form.operands.substr(2); }

Arithmetic arithmetic_of(const Form& form, Modifiers modifiers) {
    using enum Arithmetic;
    const std::string_view name = form.syntax.substr(0, form.syntax.find(' '));
    if (form.operands.front() != 't' || modifiers.high) return Other;
    if (name == "add") return Add;
    if (name == "mad" || name == "fma") return MultiplyAdd;
    if (operand_of(modifiers.type).is_float) return Other;
    if (name == "max") return modifiers.type == Type::U32 || modifiers.type == Type::U64 ? Merge : Other;
    constexpr std::pair<std::string_view, Arithmetic> kNames[] = {
        {"or", Merge},      {"xor", Merge},  {"sub", Subtract}, {"mul", Multiply},
        {"shl", ShiftLeft}, {"div", Divide}, {"rem", Divide}};
    for (const auto& [known, arithmetic] : kNames) {
        if (name == known) return arithmetic;
    }
    return Other;
}

Operation make_operation(const Form& form, Modifiers modifiers, bool use_avx2) {
    Operation operation{
        .function = use_avx2 && form.loops.avx2 != nullptr ? form.loops.avx2 : form.loops.portable,
        .modifiers = std::bit_cast<uint32_t>(modifiers),
        .result = operand_of(form.operands.front(), modifiers),
        .arithmetic = arithmetic_of(form, modifiers),
        .taint = form.taint,
        .steering = form.steering,
    };
    for (const char letter : sources_of(form)) {
        operation.sources[operation.source_count++] = operand_of(letter, modifiers);
    }
    return operation;
}

std::optional<Operation> find(std::string_view text, int source_count, bool use_avx2) {
    const std::optional<Mnemonic> mnemonic = Mnemonic::split(text);
    if (!mnemonic) return std::nullopt;
    for (const auto family : kFamilies) {
        for (const Form& form : family()) {
            if (std::ssize(sources_of(form)) == source_count && mnemonic->matches(form.syntax)) {
                return make_operation(form, mnemonic->modifiers(), use_avx2);
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Operation> find_portable_operation(std::string_view mnemonic, int source_count) {
    return find(mnemonic, source_count, false);
}

}  // namespace alu

std::optional<Operation> find_operation(std::string_view mnemonic, int source_count) {
    return alu::find(mnemonic, source_count, has_avx2());
}

}  // namespace cugrade::sim
