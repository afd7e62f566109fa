// The types that a mnemonic can name.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "harness/sim/alu/operation.hpp"

namespace cugrade::sim::alu {

// clang-format off
enum class Type : uint32_t {
    Pred, B8, B16, B32, B64,
    U2, U4, U8, U16, U32, U64, U16x2,
    S2, S4, S8, S16, S32, S64, S16x2,
    F16, Bf16, F32, F64, Tf32, F16x2, Bf16x2, E4m3x2, E5m2x2,
};
// clang-format on

enum class Kind : uint8_t { Unsigned, Signed, Float };

struct TypeInfo {
    std::string_view name;
    uint8_t bits;
    Kind kind;
};

// In the order of Type. A pair of integers is unsigned as a whole; only its halves have a sign.
inline constexpr std::array<TypeInfo, 28> kTypes{{
    {"pred", 1, Kind::Unsigned},   {"b8", 8, Kind::Unsigned},   {"b16", 16, Kind::Unsigned},
    {"b32", 32, Kind::Unsigned},   {"b64", 64, Kind::Unsigned}, {"u2", 2, Kind::Unsigned},
    {"u4", 4, Kind::Unsigned},     {"u8", 8, Kind::Unsigned},   {"u16", 16, Kind::Unsigned},
    {"u32", 32, Kind::Unsigned},   {"u64", 64, Kind::Unsigned}, {"u16x2", 32, Kind::Unsigned},
    {"s2", 2, Kind::Signed},       {"s4", 4, Kind::Signed},     {"s8", 8, Kind::Signed},
    {"s16", 16, Kind::Signed},     {"s32", 32, Kind::Signed},   {"s64", 64, Kind::Signed},
    {"s16x2", 32, Kind::Unsigned}, {"f16", 16, Kind::Float},    {"bf16", 16, Kind::Float},
    {"f32", 32, Kind::Float},      {"f64", 64, Kind::Float},    {"tf32", 32, Kind::Float},
    {"f16x2", 32, Kind::Float},    {"bf16x2", 32, Kind::Float}, {"e4m3x2", 16, Kind::Float},
    {"e5m2x2", 16, Kind::Float},
}};

constexpr int width(Type type) { return kTypes[static_cast<size_t>(type)].bits; }
constexpr bool is_signed(Type type) { return kTypes[static_cast<size_t>(type)].kind == Kind::Signed; }
constexpr bool is_float(Type type) { return kTypes[static_cast<size_t>(type)].kind == Kind::Float; }

// The type of each half of a pair of 16-bit values; any other type is its own element.
constexpr Type element_of(Type type) {
    switch (type) {
        case Type::U16x2: return Type::U16;
        case Type::S16x2: return Type::S16;
        case Type::F16x2: return Type::F16;
        case Type::Bf16x2: return Type::Bf16;
        default: return type;
    }
}

// The lowest `bits` (1 to 64) of a value, extended to 64.
constexpr uint64_t extend(uint64_t value, int bits, bool with_sign) {
    const uint64_t sign = static_cast<uint64_t>(with_sign) << (bits - 1);
    return ((value & low_bits(bits)) ^ sign) - sign;
}
constexpr uint64_t extend(uint64_t value, Type type) { return extend(value, width(type), is_signed(type)); }

// Holds every value of every integer type, so that rare instructions need not tell signed from unsigned.
using Int128 = __int128;
using Uint128 = unsigned __int128;

constexpr Int128 integer_value(uint64_t bits, Type type) {
    const uint64_t extended = extend(bits, type);
    return is_signed(type) ? Int128{static_cast<int64_t>(extended)} : Int128{extended};
}

constexpr uint64_t saturate(Int128 value, int bits, bool with_sign) {
    const Int128 highest = low_bits(with_sign ? bits - 1 : bits);
    const Int128 lowest = with_sign ? -highest - 1 : 0;
    if (value < lowest) return static_cast<uint64_t>(lowest);
    return static_cast<uint64_t>(value > highest ? highest : value);
}
constexpr uint64_t saturate(Int128 value, Type type) { return saturate(value, width(type), is_signed(type)); }

}  // namespace cugrade::sim::alu
