// Bitwise logic and shifts. A shift count is unsigned, and one beyond the width shifts everything out.
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

constexpr uint32_t kPredicate = 1;
constexpr uint32_t kShort = 0xffff;
constexpr uint32_t kWord = 0xffffffff;

template <uint32_t Mask>
uint32_t both(uint32_t a, uint32_t b) {
    return a & b & Mask;
}

template <uint32_t Mask>
uint32_t either(uint32_t a, uint32_t b) {
    return (a | b) & Mask;
}

template <uint32_t Mask>
uint32_t differ(uint32_t a, uint32_t b) {
    return (a ^ b) & Mask;
}

template <uint32_t Mask>
uint32_t invert(uint32_t a) {
    return ~a & Mask;
}

Halves both64(Halves a, Halves b) { return {a.low & b.low, a.high & b.high}; }
Halves either64(Halves a, Halves b) { return {a.low | b.low, a.high | b.high}; }
Halves differ64(Halves a, Halves b) { return {a.low ^ b.low, a.high ^ b.high}; }
Halves invert64(Halves a) { return {~a.low, ~a.high}; }

uint64_t is_zero(Modifiers m, uint64_t a) { return extend(a, m.type) == 0 ? 1 : 0; }

uint64_t look_up(Modifiers /*unused*/, uint64_t a, uint64_t b, uint64_t c, uint64_t table) {
    uint64_t result = 0;
    for (int row = 0; row < 8; ++row) {
        if ((table >> row & 1) == 0) continue;
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
}

template <uint32_t Mask>
uint32_t shift_left(uint32_t a, uint32_t count) {
    return a << (count & 31) & mask_if(count < 32) & Mask;
}

template <uint32_t Mask>
uint32_t shift_right(uint32_t a, uint32_t count) {
    return (a & Mask) >> (count & 31) & mask_if(count < 32);
}

int32_t shift_right_signed(int32_t a, uint32_t count) { return a >> (count < 31 ? count : 31); }
int32_t shift_right_signed16(uint32_t a, uint32_t count) {
    return shift_right_signed(static_cast<int32_t>(a << 16) >> 16, count);
}

// The upper or lower word of high:low after a shift by count % 32. Two steps, since a shift by 32 is undefined.
uint32_t funnel_left(uint32_t low, uint32_t high, uint32_t count) {
    return high << (count & 31) | low >> 1 >> (~count & 31);
}
uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t count) {
    return low >> (count & 31) | high << 1 << (~count & 31);
}

uint32_t funnel_left_clamped(uint32_t low, uint32_t high, uint32_t count) {
    return blend(mask_if(count < 32), funnel_left(low, high, count), low);
}
uint32_t funnel_right_clamped(uint32_t low, uint32_t high, uint32_t count) {
    return blend(mask_if(count < 32), funnel_right(low, high, count), high);
}

Halves shift_left64(Halves a, uint32_t count) {
    const uint32_t near = mask_if(count < 32);
    const uint32_t low = a.low << (count & 31);
    return {low & near, blend(near, funnel_left(a.low, a.high, count), low & mask_if(count < 64))};
}

// `fill` is the word that comes in from above.
Halves shift_in(Halves a, uint32_t fill, uint32_t count) {
    const uint32_t near = mask_if(count < 32);
    const uint32_t high = funnel_right(a.high, fill, count);
    return {blend(near, funnel_right(a.low, a.high, count), blend(mask_if(count < 64), high, fill)),
            blend(near, high, fill)};
}

Halves shift_right64(Halves a, uint32_t count) { return shift_in(a, 0, count); }
Halves shift_right_signed64(Halves a, uint32_t count) { return shift_in(a, 0U - (a.high >> 31), count); }

constexpr Form kLogicForms[] = {
    {"and pred", "t=tt", kAllLanes<both<kPredicate>>, Taint::Moved},
    {"and b16", "t=tt", kAllLanes<both<kShort>>, Taint::Moved},
    {"and b32", "t=tt", kAllLanes<both<kWord>>, Taint::Moved},
    {"and b64", "t=tt", kAllLanes<both64>, Taint::Moved},
    {"or pred", "t=tt", kAllLanes<either<kPredicate>>, Taint::Moved},
    {"or b16", "t=tt", kAllLanes<either<kShort>>, Taint::Moved},
    {"or b32", "t=tt", kAllLanes<either<kWord>>, Taint::Moved},
    {"or b64", "t=tt", kAllLanes<either64>, Taint::Moved},
    {"xor pred", "t=tt", kAllLanes<differ<kPredicate>>, Taint::Union},
    {"xor b16", "t=tt", kAllLanes<differ<kShort>>, Taint::Union},
    {"xor b32", "t=tt", kAllLanes<differ<kWord>>, Taint::Union},
    {"xor b64", "t=tt", kAllLanes<differ64>, Taint::Union},
    {"not pred", "t=t", kAllLanes<invert<kPredicate>>, Taint::Moved},
    {"not b16", "t=t", kAllLanes<invert<kShort>>, Taint::Moved},
    {"not b32", "t=t", kAllLanes<invert<kWord>>, Taint::Moved},
    {"not b64", "t=t", kAllLanes<invert64>, Taint::Moved},
    {"cnot $bits", "t=t", kActiveLanes<is_zero>},
    {"lop3 b32", "t=tttu", kActiveLanes<look_up>, Taint::Moved, 0b1000},

    {"shl b16", "t=tu", kAllLanes<shift_left<kShort>>, Taint::Moved, 0b10},
    {"shl b32", "t=tu", kAllLanes<shift_left<kWord>>, Taint::Moved, 0b10},
    {"shl b64", "t=tu", kAllLanes<shift_left64>, Taint::Moved, 0b10},
    {"shr b16|u16", "t=tu", kAllLanes<shift_right<kShort>>, Taint::Moved, 0b10},
    {"shr b32|u32", "t=tu", kAllLanes<shift_right<kWord>>, Taint::Moved, 0b10},
    {"shr b64|u64", "t=tu", kAllLanes<shift_right64>, Taint::Moved, 0b10},
    {"shr s16", "t=tu", kAllLanes<shift_right_signed16>, Taint::Moved, 0b10},
    {"shr s32", "t=tu", kAllLanes<shift_right_signed>, Taint::Moved, 0b10},
    {"shr s64", "t=tu", kAllLanes<shift_right_signed64>, Taint::Moved, 0b10},
    {"shf l wrap b32", "t=ttu", kAllLanes<funnel_left>, Taint::Moved, 0b100},
    {"shf r wrap b32", "t=ttu", kAllLanes<funnel_right>, Taint::Moved, 0b100},
    {"shf l clamp b32", "t=ttu", kAllLanes<funnel_left_clamped>, Taint::Moved, 0b100},
    {"shf r clamp b32", "t=ttu", kAllLanes<funnel_right_clamped>, Taint::Moved, 0b100},
};

}  // namespace

std::span<const Form> logic_forms() { return kLogicForms; }

}  // namespace cugrade::sim::alu
