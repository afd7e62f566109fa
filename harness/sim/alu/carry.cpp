// Extended-precision integer arithmetic. As in the GPU, a - b is a + ~b + 1, so a carry of 1 means "no borrow".
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

uint64_t add_with_carry(Modifiers m, uint64_t a, uint64_t b, uint64_t carry) {
    const int bits = width(m.type);
    const Uint128 sum = Uint128{a & low_bits(bits)} + (b & low_bits(bits)) + (carry & 1);
    return static_cast<uint64_t>(m.carry ? sum >> bits : sum);
}

uint64_t subtract_with_carry(Modifiers m, uint64_t a, uint64_t b, uint64_t carry) {
    return add_with_carry(m, a, ~b, carry);
}

uint64_t multiply_add_with_carry(Modifiers m, uint64_t a, uint64_t b, uint64_t c, uint64_t carry) {
    const Uint128 product =
        static_cast<Uint128>(integer_value(a, m.type)) * static_cast<Uint128>(integer_value(b, m.type));
    return add_with_carry(m, static_cast<uint64_t>(m.high ? product >> width(m.type) : product), c, carry);
}

uint64_t add_cc(Modifiers m, uint64_t a, uint64_t b) { return add_with_carry(m, a, b, 0); }
uint64_t subtract_cc(Modifiers m, uint64_t a, uint64_t b) { return subtract_with_carry(m, a, b, 1); }
uint64_t multiply_add_cc(Modifiers m, uint64_t a, uint64_t b, uint64_t c) {
    return multiply_add_with_carry(m, a, b, c, 0);
}

// A carry has one bit, whatever the type.
template <auto Function, class... Sources>
uint32_t carry_of(Modifiers m, Sources... sources) {
    return static_cast<uint32_t>(Function(m, sources...));
}

template <auto Function, class... Sources>
constexpr Loops carry_loops(uint64_t (* /*unused*/)(Modifiers, Sources...)) {
    return kActiveLanes<carry_of<Function, Sources...>>;
}

template <auto Function>
constexpr Loops kCarry = carry_loops<Function>(Function);

constexpr Form kCarryForms[] = {
    {"add cc $long", "t=tt", kActiveLanes<add_cc>, Taint::Upward},
    {"add cc carry $long", "p=tt", kCarry<add_cc>},
    {"addc {cc} $long", "t=ttp", kActiveLanes<add_with_carry>, Taint::Upward},
    {"addc cc carry $long", "p=ttp", kCarry<add_with_carry>},
    {"sub cc $long", "t=tt", kActiveLanes<subtract_cc>, Taint::Upward},
    {"sub cc carry $long", "p=tt", kCarry<subtract_cc>},
    {"subc {cc} $long", "t=ttp", kActiveLanes<subtract_with_carry>, Taint::Upward},
    {"subc cc carry $long", "p=ttp", kCarry<subtract_with_carry>},
    {"mad lo|hi cc $long", "t=ttt", kActiveLanes<multiply_add_cc>, Taint::Product},
    {"mad lo|hi cc carry $long", "p=ttt", kCarry<multiply_add_cc>, Taint::Product},
    {"madc lo|hi {cc} $long", "t=tttp", kActiveLanes<multiply_add_with_carry>, Taint::Product},
    {"madc lo|hi cc carry $long", "p=tttp", kCarry<multiply_add_with_carry>, Taint::Product},
};

}  // namespace

std::span<const Form> carry_forms() { return kCarryForms; }

}  // namespace cugrade::sim::alu
