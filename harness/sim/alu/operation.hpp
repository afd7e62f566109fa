// The instructions that compute one register from others, for a whole warp at once.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cugrade::sim {

constexpr int kWarpSize = 32;
using LaneMask = uint32_t;

// `count` is 0 to 64.
constexpr uint64_t low_bits(int count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

// The loops over lanes are built twice for x86, since a build has to run on any such processor.
#ifdef __x86_64__
#define CUGRADE_AVX2 [[gnu::target("avx2,fma")]]
inline bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
#else
#define CUGRADE_AVX2
constexpr bool has_avx2() { return false; }
#endif

// One register in all lanes. A value of up to 32 bits lies in `low` and leaves `high` alone, so that the common loops
// run over 32-bit words. A predicate is 0 or 1. Bits above a source's width may be anything.
struct alignas(64) Lanes {
    std::array<uint32_t, kWarpSize> low;
    std::array<uint32_t, kWarpSize> high;
};

constexpr int kMaxSources = 4;

// `result` may be one of the sources. A function may fill the inactive lanes too, and so has to survive any bits.
struct AluCall {
    Lanes* result;
    std::array<const Lanes*, kMaxSources> sources;
    LaneMask active;
    uint32_t modifiers;
};
using AluFunction = void (*)(const AluCall&);

// How undefined bits of the sources reach the result.
enum class Taint : uint8_t {
    Whole,    // Any undefined bit spoils all of it.
    Upward,   // A bit spoils itself and those above it: add, sub, neg.
    Product,  // Like Whole, but a defined zero in one of the first two sources hides the other: integer mul and mad.
    Union,    // Each bit spoils the same bit: xor.
    Moved,    // Bits are copied or masked, so running it with them all 0 and all 1 shows where they go: and, or, shl.
    Select,   // selp: only the chosen source counts, and the predicate.
};

// For the checks that reason about values. Subtract to Divide are on integers, and keep the width of their sources.
enum class Arithmetic : uint8_t {
    Other,
    Add,
    MultiplyAdd,
    Merge,  // Like a sum, it is not changed by a 0: or, xor, and an unsigned max.
    Subtract,
    Multiply,
    ShiftLeft,
    Divide,  // Or a remainder.
};

// What an immediate operand is converted to, and how many of a register's bits count.
struct OperandType {
    uint8_t bits = 32;  // 1 for a predicate.
    bool is_float = false;
};

struct Operation {
    AluFunction function = nullptr;
    uint32_t modifiers = 0;  // Passed back in each call.
    OperandType result;
    uint8_t source_count = 0;
    std::array<OperandType, kMaxSources> sources{};
    Arithmetic arithmetic = Arithmetic::Other;
    Taint taint = Taint::Whole;
    uint8_t steering = 0;  // With Moved: a bit for each source that steers (a shift count) and spoils everything.
};

// Looks up a mnemonic as PTX writes it, such as "fma.rn.ftz.f32"; nothing if it, or any one modifier, is unknown.
// Integer results narrower than 32 bits are extended to 32 by their type's sign.
//
// The decoder splits the instructions that have two results or a vector operand, with these additions:
//   "NAME.carry", for a NAME with .cc, gives the carry (0 or 1) in place of the sum. addc, subc and madc take the
//       carry as one more, last source.
//   "NAME.complement", for a setp, gives its second predicate.
//   "pack.WHOLE.PART", such as "pack.b64.b16", joins 2 or 4 sources, the lowest first.
std::optional<Operation> find_operation(std::string_view mnemonic, int source_count);

}  // namespace cugrade::sim
