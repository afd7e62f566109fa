// setp, set and testp. Modifiers::mode holds the outcomes that count as true, so one loop serves all comparisons.
#include "harness/sim/alu/float_rules.hpp"
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

// `less`, `equal` and `greater` are masks, of which at most one is set. The outcome is unordered when none is.
uint32_t verdict(Modifiers m, uint32_t less, uint32_t equal, uint32_t greater) {
    const uint32_t mode = m.mode;
    const uint32_t unordered = mode / kUnordered;
    const uint32_t ordered = (less & mode / kLess) | (equal & mode / kEqual) | (greater & mode / kGreater);
    return (ordered | (~(less | equal | greater) & unordered)) & 1;
}

template <class T>
uint32_t compare_float(Modifiers m, T a, T b) {
    return verdict(m, mask_if(a < b), mask_if(a == b), mask_if(a > b));
}

uint32_t integer_verdict(Modifiers m, uint32_t less, uint32_t equal) {
    const uint32_t mode = m.mode;
    return blend(less, mode / kLess & 1, blend(equal, mode / kEqual & 1, mode / kGreater & 1));
}

template <class T>
uint32_t compare32(Modifiers m, T a, T b) {
    return integer_verdict(m, mask_if(a < b), mask_if(a == b));
}

template <class T>
uint32_t compare16(Modifiers m, uint32_t a, uint32_t b) {
    return compare32(m, static_cast<T>(a << 16), static_cast<T>(b << 16));
}

template <class High>
uint32_t compare64(Modifiers m, Halves a, Halves b) {
    const uint32_t same_high = mask_if(a.high == b.high);
    const uint32_t less_high = mask_if(static_cast<High>(a.high) < static_cast<High>(b.high));
    return integer_verdict(m, less_high | (same_high & mask_if(a.low < b.low)), same_high & mask_if(a.low == b.low));
}

uint32_t compare_any(Modifiers m, uint64_t a, uint64_t b) {
    if (is_float(m.source)) return compare_float(m, read_float(m, a), read_float(m, b));
    return compare32(m, integer_value(a, m.source), integer_value(b, m.source));
}

uint32_t join(Modifiers m, uint32_t comparison, uint64_t predicate) {
    const auto other = static_cast<uint32_t>(predicate & 1);
    switch (m.logic) {
        case Logic::And: return comparison & other;
        case Logic::Or: return comparison | other;
        case Logic::Xor: return comparison ^ other;
        default: return comparison;
    }
}

// The second predicate is that of the opposite comparison, or for a pair that of the upper halves.
uint32_t set_predicate_joined(Modifiers m, uint64_t a, uint64_t b, uint64_t predicate) {
    if (element_of(m.source) == m.source) return join(m, compare_any(m, a, b) ^ m.complement, predicate);
    const int shift = m.complement ? 16 : 0;
    m.source = element_of(m.source);
    return join(m, compare_any(m, a >> shift, b >> shift), predicate);
}

uint32_t set_predicate(Modifiers m, uint64_t a, uint64_t b) { return set_predicate_joined(m, a, b, 0); }

uint64_t set_joined(Modifiers m, uint64_t a, uint64_t b, uint64_t predicate) {
    const uint64_t truth = is_float(m.type) ? format_of(element_of(m.type)).one() : ~uint64_t{0};
    const uint64_t first = truth * set_predicate_joined(m, a, b, predicate);
    if (element_of(m.source) == m.source) return first;
    m.complement = 1;
    return (first & 0xffff) | truth * set_predicate_joined(m, a, b, predicate) << 16;
}

uint64_t set(Modifiers m, uint64_t a, uint64_t b) { return set_joined(m, a, b, 0); }

uint32_t classify(uint64_t bits, FloatFormat format) {
    if (format.is_nan(bits)) return kNotANumber;
    if (format.magnitude(bits) == format.infinity()) return kInfinite;
    return format.is_zero_or_subnormal(bits) && format.magnitude(bits) != 0 ? kSubnormal : kNormal;
}

uint32_t test(Modifiers m, uint64_t a) { return (m.mode & classify(a, format_of(m.type))) != 0 ? 1 : 0; }

constexpr Loops kSetp = kActiveLanes<set_predicate>;
constexpr Loops kSetpJoined = kActiveLanes<set_predicate_joined>;
constexpr Loops kSet = kActiveLanes<set>;
constexpr Loops kSetJoined = kActiveLanes<set_joined>;

// The joined forms are Moved, since a defined predicate can decide them alone.
constexpr Form kCompareForms[] = {
    {"setp $equality b16", "p=tt", kAllLanes<compare16<uint32_t>>},
    {"setp $equality b32", "p=tt", kAllLanes<compare32<uint32_t>>},
    {"setp $equality b64", "p=tt", kAllLanes<compare64<uint32_t>>},
    {"setp $unsigned_order u16", "p=tt", kAllLanes<compare16<uint32_t>>},
    {"setp $unsigned_order u32", "p=tt", kAllLanes<compare32<uint32_t>>},
    {"setp $unsigned_order u64", "p=tt", kAllLanes<compare64<uint32_t>>},
    {"setp $order s16", "p=tt", kAllLanes<compare16<int32_t>>},
    {"setp $order s32", "p=tt", kAllLanes<compare32<int32_t>>},
    {"setp $order s64", "p=tt", kAllLanes<compare64<int32_t>>},
    {"setp $float_order f32", "p=tt", kAllLanes<compare_float<float>>},
    {"setp $float_order f64", "p=tt", kAllLanes<compare_float<double>>},

    {"setp $equality $bits complement", "p=tt", kSetp},
    {"setp $unsigned_order $unsigned complement", "p=tt", kSetp},
    {"setp $order $signed complement", "p=tt", kSetp},
    {"setp $float_order {ftz} f32|f16 {complement}", "p=tt", kSetp},
    {"setp $float_order f64|bf16 {complement}", "p=tt", kSetp},
    {"setp $float_order {ftz} f16x2 {complement}", "p=tt", kSetp, Taint::Moved},
    {"setp $float_order bf16x2 {complement}", "p=tt", kSetp, Taint::Moved},
    {"setp $equality $logic $bits {complement}", "p=ttp", kSetpJoined, Taint::Moved},
    {"setp $unsigned_order $logic $unsigned {complement}", "p=ttp", kSetpJoined, Taint::Moved},
    {"setp $order $logic $signed {complement}", "p=ttp", kSetpJoined, Taint::Moved},
    {"setp $float_order $logic {ftz} f32|$half {complement}", "p=ttp", kSetpJoined, Taint::Moved},
    {"setp $float_order $logic f64|$bfloat {complement}", "p=ttp", kSetpJoined, Taint::Moved},

    {"set $equality u32|s32|f32|f16|bf16 $bits", "t=ss", kSet},
    {"set $unsigned_order u32|s32|f32|f16|bf16 $unsigned", "t=ss", kSet},
    {"set $order u32|s32|f32|f16|bf16 $signed", "t=ss", kSet},
    {"set $float_order {ftz} u32|s32|f32|f16 f32", "t=ss", kSet},
    {"set $float_order u32|s32|f32|f16|bf16 f64", "t=ss", kSet},
    {"set $float_order bf16 f16|f32", "t=ss", kSet},
    {"set $float_order {ftz} u16|s16|u32|s32|f16 f16", "t=ss", kSet},
    {"set $float_order u16|s16|u32|s32|bf16 bf16", "t=ss", kSet},
    {"set $float_order {ftz} u32|s32|f16x2 f16x2", "t=ss", kSet, Taint::Moved},
    {"set $float_order u32|s32|bf16x2 bf16x2", "t=ss", kSet, Taint::Moved},
    {"set $equality $logic u32|s32|f32|f16|bf16 $bits", "t=ssp", kSetJoined, Taint::Moved},
    {"set $unsigned_order $logic u32|s32|f32|f16|bf16 $unsigned", "t=ssp", kSetJoined, Taint::Moved},
    {"set $order $logic u32|s32|f32|f16|bf16 $signed", "t=ssp", kSetJoined, Taint::Moved},
    {"set $float_order $logic {ftz} u32|s32|f32|f16 f32", "t=ssp", kSetJoined, Taint::Moved},
    {"set $float_order $logic u32|s32|f32|f16|bf16 f64", "t=ssp", kSetJoined, Taint::Moved},
    {"set $float_order $logic bf16 f16|f32", "t=ssp", kSetJoined, Taint::Moved},
    {"set $float_order $logic {ftz} u16|s16|u32|s32|f16 f16", "t=ssp", kSetJoined, Taint::Moved},
    {"set $float_order $logic u16|s16|u32|s32|bf16 bf16", "t=ssp", kSetJoined, Taint::Moved},
    {"set $float_order $logic {ftz} u32|s32|f16x2 f16x2", "t=ssp", kSetJoined, Taint::Moved},
    {"set $float_order $logic u32|s32|bf16x2 bf16x2", "t=ssp", kSetJoined, Taint::Moved},

    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "p=t", kActiveLanes<test>},
};

}  // namespace

std::span<const Form> compare_forms() { return kCompareForms; }

}  // namespace cugrade::sim::alu
