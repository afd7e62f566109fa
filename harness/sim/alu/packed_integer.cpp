// Instructions on the bytes or half-words of a register: dot products, and the video instructions that CUDA's
// intrinsics and CUB use. Those have no selectors on their operands, and sources of one type.
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

int64_t part(uint64_t word, int index, int bits, Type type) {
    return static_cast<int64_t>(extend(word >> (index * bits), bits, is_signed(type)));
}

template <int Count>
uint32_t dot_product(Modifiers m, uint64_t a, uint64_t b, uint64_t sum) {
    for (int index = 0; index < Count; ++index) {
        const int64_t byte = part(b, m.high ? index + 2 : index, 8, m.source);
        sum += static_cast<uint64_t>(part(a, index, 32 / Count, m.type) * byte);
    }
    return static_cast<uint32_t>(sum);
}

int64_t add_parts(Modifiers /*unused*/, int64_t a, int64_t b) { return a + b; }
int64_t subtract_parts(Modifiers /*unused*/, int64_t a, int64_t b) { return a - b; }
int64_t average(Modifiers /*unused*/, int64_t a, int64_t b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }
int64_t distance(Modifiers /*unused*/, int64_t a, int64_t b) { return a < b ? b - a : a - b; }
int64_t lesser_part(Modifiers /*unused*/, int64_t a, int64_t b) { return a < b ? a : b; }
int64_t greater_part(Modifiers /*unused*/, int64_t a, int64_t b) { return a > b ? a : b; }

int64_t compare(Modifiers m, int64_t a, int64_t b) {
    const uint32_t unequal = a < b ? kLess : kGreater;
    return (m.mode & (a == b ? kEqual : unequal)) != 0 ? 1 : 0;
}

using PartFunction = int64_t (*)(Modifiers, int64_t, int64_t);

// Packs the parts' results, or with .add sums them onto c.
template <int Count, PartFunction Function>
uint32_t each_part(Modifiers m, uint64_t a, uint64_t b, uint64_t c) {
    constexpr int kBits = 32 / Count;
    uint64_t result = m.accumulate ? c : 0;
    for (int index = 0; index < Count; ++index) {
        const int64_t exact = Function(m, part(a, index, kBits, m.source), part(b, index, kBits, m.source));
        const uint64_t value = m.sat ? saturate(exact, kBits, is_signed(m.type)) : static_cast<uint64_t>(exact);
        result += m.accumulate ? value : (value & low_bits(kBits)) << (index * kBits);
    }
    return static_cast<uint32_t>(result);
}

uint64_t clamped_count(uint64_t count) { return static_cast<uint32_t>(count) < 32 ? count & 31 : 32; }

uint64_t shift_left_add(Modifiers /*unused*/, uint64_t a, uint64_t count, uint64_t c) {
    return (a << clamped_count(count)) + c;
}

uint64_t shift_right_add(Modifiers m, uint64_t a, uint64_t count, uint64_t c) {
    return (extend(a, m.source) >> clamped_count(count)) + c;
}

template <int Count, PartFunction Function>
constexpr Form video(std::string_view syntax) {
    return {syntax, "u=uuu", kActiveLanes<each_part<Count, Function>>, Taint::Moved};
}

constexpr Form kPackedIntegerForms[] = {
    {"dp4a u32|s32 u32|s32", "u=uuu", kActiveLanes<dot_product<4>>, Taint::Moved},
    {"dp2a lo|hi u32|s32 u32|s32", "u=uuu", kActiveLanes<dot_product<2>>, Taint::Moved},
    {"vshl u32 u32 u32 clamp add", "u=uuu", kActiveLanes<shift_left_add>, Taint::Moved, 0b10},
    {"vshr u32 u32 u32 clamp add", "u=uuu", kActiveLanes<shift_right_add>, Taint::Moved, 0b10},
    video<1, add_parts>("vadd u32 u32 u32 add"),
    video<2, add_parts>("vadd2 u32 u32 u32 {sat|add}"),
    video<2, add_parts>("vadd2 s32 s32 s32 {sat|add}"),
    video<4, add_parts>("vadd4 u32 u32 u32 {sat|add}"),
    video<4, add_parts>("vadd4 s32 s32 s32 {sat|add}"),
    video<2, subtract_parts>("vsub2 u32 u32 u32 {sat|add}"),
    video<2, subtract_parts>("vsub2 s32 s32 s32 {sat|add}"),
    video<4, subtract_parts>("vsub4 u32 u32 u32 {sat|add}"),
    video<4, subtract_parts>("vsub4 s32 s32 s32 {sat|add}"),
    video<2, average>("vavrg2 u32 u32 u32 {sat|add}"),
    video<2, average>("vavrg2 s32 s32 s32 {sat|add}"),
    video<4, average>("vavrg4 u32 u32 u32 {sat|add}"),
    video<4, average>("vavrg4 s32 s32 s32 {sat|add}"),
    video<2, distance>("vabsdiff2 u32 u32 u32 {sat|add}"),
    video<2, distance>("vabsdiff2 s32 s32 s32 {sat|add}"),
    video<4, distance>("vabsdiff4 u32 u32 u32 {sat|add}"),
    video<4, distance>("vabsdiff4 s32 s32 s32 {sat|add}"),
    video<2, lesser_part>("vmin2 u32 u32 u32 {sat|add}"),
    video<2, lesser_part>("vmin2 s32 s32 s32 {sat|add}"),
    video<4, lesser_part>("vmin4 u32 u32 u32 {sat|add}"),
    video<4, lesser_part>("vmin4 s32 s32 s32 {sat|add}"),
    video<2, greater_part>("vmax2 u32 u32 u32 {sat|add}"),
    video<2, greater_part>("vmax2 s32 s32 s32 {sat|add}"),
    video<4, greater_part>("vmax4 u32 u32 u32 {sat|add}"),
    video<4, greater_part>("vmax4 s32 s32 s32 {sat|add}"),
    video<2, compare>("vset2 u32 u32 $order {add}"),
    video<2, compare>("vset2 s32 s32 $order {add}"),
    video<4, compare>("vset4 u32 u32 $order {add}"),
    video<4, compare>("vset4 s32 s32 $order {add}"),
};

}  // namespace

std::span<const Form> packed_integer_forms() { return kPackedIntegerForms; }

}  // namespace cugrade::sim::alu
