// Counting, finding and rearranging the bits and bytes of a register.
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

constexpr uint32_t kNotFound = 0xffffffff;

int bit_length(uint64_t value) { return 64 - std::countl_zero(value); }
int at_most(uint64_t value, int limit) {
    return value < static_cast<uint64_t>(limit) ? static_cast<int>(value) : limit;
}

uint32_t count_ones(Modifiers m, uint64_t a) { return static_cast<uint32_t>(std::popcount(extend(a, m.type))); }

uint32_t count_leading_zeros(Modifiers m, uint64_t a) {
    return static_cast<uint32_t>(width(m.type) - bit_length(extend(a, m.type)));
}

// The highest bit that is not a copy of the sign.
uint32_t find_highest(Modifiers m, uint64_t a) {
    return static_cast<uint32_t>(bit_length(extend(integer_value(a, m.type) < 0 ? ~a : a, m.type)) - 1);
}

uint32_t find_shift_amount(Modifiers m, uint64_t a) {
    const uint32_t position = find_highest(m, a);
    return position == kNotFound ? kNotFound : static_cast<uint32_t>(width(m.type)) - 1 - position;
}

uint32_t find_nth_set(Modifiers /*unused*/, uint64_t mask, uint64_t base, uint64_t offset) {
    const int64_t signed_offset = static_cast<int32_t>(offset);
    auto position = static_cast<uint32_t>(base);
    if (signed_offset == INT32_MIN) return 0;  // As the GPU does.
    if (signed_offset == 0) return position < 32 && (mask >> position & 1) != 0 ? position : kNotFound;
    int64_t left = signed_offset < 0 ? -signed_offset : signed_offset;
    for (; position < 32; position = signed_offset < 0 ? position - 1 : position + 1) {
        if ((mask >> position & 1) != 0 && --left == 0) return position;
    }
    return kNotFound;
}

uint64_t reverse(Modifiers m, uint64_t a) {
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    a = (a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(a) >> (64 - width(m.type));
}

// A position or a length of bfe and bfi. PTX defines 0 to 255; only the GPU's 32-bit forms ignore the bits above.
int field_bound(Modifiers m, uint64_t operand) {
    return at_most(operand & (width(m.type) == 32 ? 0xff : 0xffffffff), 64);
}

uint64_t extract(Modifiers m, uint64_t a, uint64_t position, uint64_t length) {
    const int bits = field_bound(m, length);
    if (bits == 0) return 0;
    const auto shifted = static_cast<uint64_t>(integer_value(a, m.type) >> field_bound(m, position));
    return extend(shifted, bits, is_signed(m.type));
}

uint64_t insert(Modifiers m, uint64_t field, uint64_t base, uint64_t position, uint64_t length) {
    const int start = field_bound(m, position);
    if (start == 64) return base;
    const uint64_t mask = low_bits(field_bound(m, length)) << start;
    return (base & ~mask) | (field << start & mask);
}

int clamp_or_wrap(Modifiers m, uint64_t count) { return at_most(count & (m.clamp ? 0xffffffff : 31), 32); }

uint64_t extend_field(Modifiers m, uint64_t a, uint64_t length) {
    const int bits = clamp_or_wrap(m, length);
    return bits == 0 ? 0 : extend(a, bits, is_signed(m.type));
}

uint64_t make_mask(Modifiers m, uint64_t position, uint64_t length) {
    return low_bits(clamp_or_wrap(m, length)) << clamp_or_wrap(m, position);
}

uint64_t permute(Modifiers /*unused*/, uint64_t a, uint64_t b, uint64_t selectors) {
    const uint64_t bytes = b << 32 | (a & 0xffffffff);
    uint64_t result = 0;
    for (int index = 0; index < 4; ++index) {
        const uint64_t selector = selectors >> (4 * index);
        const uint64_t byte = bytes >> (8 * (selector & 7)) & 0xff;
        result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * index);
    }
    return result;
}

// For each named mode, the generic selectors that its two selector bits stand for.
constexpr uint16_t kModeSelectors[][4] = {
    {0x3210, 0x4321, 0x5432, 0x6543},  // f4e
    {0x5670, 0x6701, 0x7012, 0x0123},  // b4e
    {0x0000, 0x1111, 0x2222, 0x3333},  // rc8
    {0x3210, 0x3211, 0x3222, 0x3333},  // ecl
    {0x0000, 0x1110, 0x2210, 0x3210},  // ecr
    {0x1010, 0x3232, 0x1010, 0x3232},  // rc16
};

uint64_t permute_by_mode(Modifiers m, uint64_t a, uint64_t b, uint64_t selector) {
    return permute(m, a, b, kModeSelectors[m.mode - kForwardExtract][selector & 3]);
}

constexpr Form kBitFieldForms[] = {
    {"popc b32|b64", "u=t", kActiveLanes<count_ones>},
    {"clz b32|b64", "u=t", kActiveLanes<count_leading_zeros>},
    {"bfind $long", "u=t", kActiveLanes<find_highest>},
    {"bfind shiftamt $long", "u=t", kActiveLanes<find_shift_amount>},
    {"fns b32", "t=tuu", kActiveLanes<find_nth_set>},
    {"brev b32|b64", "t=t", kActiveLanes<reverse>, Taint::Moved},
    {"bfe $long", "t=tuu", kActiveLanes<extract>, Taint::Moved, 0b110},
    {"bfi b32|b64", "t=ttuu", kActiveLanes<insert>, Taint::Moved, 0b1100},
    {"szext clamp|wrap u32|s32", "t=tu", kActiveLanes<extend_field>, Taint::Moved, 0b10},
    {"bmsk clamp|wrap b32", "t=uu", kActiveLanes<make_mask>},
    {"prmt b32", "t=ttu", kActiveLanes<permute>, Taint::Moved, 0b100},
    {"prmt b32 f4e|b4e|rc8|ecl|ecr|rc16", "t=ttu", kActiveLanes<permute_by_mode>, Taint::Moved, 0b100},
};

}  // namespace

std::span<const Form> bit_field_forms() { return kBitFieldForms; }

}  // namespace cugrade::sim::alu
