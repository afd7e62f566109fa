// The floating-point instructions that never round: abs, neg, copysign, min and max.
#include "harness/sim/alu/float_rules.hpp"
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

uint32_t float_absolute32(float a) { return single_result(__builtin_fabsf(a)); }
uint32_t negate32(float a) { return single_result(-a); }

uint64_t absolute(Modifiers m, uint64_t a) { return finish_float(m, format_of(m.type).magnitude(a), {a}); }
uint64_t float_negate(Modifiers m, uint64_t a) { return finish_float(m, a ^ format_of(m.type).sign_bit(), {a}); }

uint64_t copy_sign(Modifiers m, uint64_t sign, uint64_t value) {
    const FloatFormat format = format_of(m.type);
    return (sign & format.sign_bit()) | format.magnitude(value);
}

// Both put -0 below +0, and prefer a number to a NaN.
uint32_t minimum32(float a, float b) {
    const auto a_bits = std::bit_cast<uint32_t>(a);
    const uint32_t chosen = blend(mask_if(a < b) | mask_if(__builtin_isnan(b)), a_bits, std::bit_cast<uint32_t>(b));
    return single_result(std::bit_cast<float>(chosen | (a_bits & mask_if(a == b))));
}

uint32_t maximum32(float a, float b) {
    const auto a_bits = std::bit_cast<uint32_t>(a);
    const uint32_t chosen = blend(mask_if(a > b) | mask_if(__builtin_isnan(b)), a_bits, std::bit_cast<uint32_t>(b));
    return single_result(std::bit_cast<float>(chosen & (a_bits | ~mask_if(a == b))));
}

// An integer that orders as the number does, with -0 below +0.
int64_t rank(uint64_t bits, FloatFormat format) {
    const auto magnitude = static_cast<int64_t>(format.magnitude(bits));
    return format.is_negative(bits) ? ~magnitude : magnitude;
}

template <bool Greatest>
uint64_t extreme(Modifiers m, uint64_t a, uint64_t b) {
    const FloatFormat format = format_of(m.type);
    const uint64_t sign = m.xorsign ? (a ^ b) & format.sign_bit() : 0;
    if (m.abs) {
        a = format.magnitude(a);
        b = format.magnitude(b);
    }
    uint64_t chosen = (rank(a, format) > rank(b, format)) == Greatest ? a : b;
    if (format.is_nan(b)) chosen = m.keep_nan ? b : a;
    if (format.is_nan(a)) chosen = m.keep_nan ? a : b;
    return finish_float(m, chosen | sign, {b, a});
}

template <bool Greatest>
uint64_t extreme_of_three(Modifiers m, uint64_t a, uint64_t b, uint64_t c) {
    return extreme<Greatest>(m, extreme<Greatest>(m, a, b), c);
}

constexpr Loops kMinimum = kElements<extreme<false>>;
constexpr Loops kMaximum = kElements<extreme<true>>;

constexpr Form kSignAndExtremeForms[] = {
    {"abs f32", "t=t", kAllLanes<float_absolute32>},
    {"abs {ftz} f32|f16", "t=t", kElements<absolute>},
    {"abs f64|bf16", "t=t", kElements<absolute>},
    {"abs {ftz} f16x2", "t=t", kElements<absolute>, Taint::Moved},
    {"abs bf16x2", "t=t", kElements<absolute>, Taint::Moved},
    {"neg f32", "t=t", kAllLanes<negate32>},
    {"neg {ftz} f32|f16", "t=t", kElements<float_negate>},
    {"neg f64|bf16", "t=t", kElements<float_negate>},
    {"neg {ftz} f16x2", "t=t", kElements<float_negate>, Taint::Moved},
    {"neg bf16x2", "t=t", kElements<float_negate>, Taint::Moved},
    {"copysign f32|f64", "t=tt", kActiveLanes<copy_sign>, Taint::Moved},

    {"min f32", "t=tt", kAllLanes<minimum32>},
    {"min f64", "t=tt", kMinimum},
    {"min {ftz} {NaN} f32|f16", "t=tt", kMinimum},
    {"min {ftz} {NaN} xorsign abs f32|f16", "t=tt", kMinimum},
    {"min {ftz} {NaN} f16x2", "t=tt", kMinimum, Taint::Moved},
    {"min {ftz} {NaN} xorsign abs f16x2", "t=tt", kMinimum, Taint::Moved},
    {"min {NaN} bf16", "t=tt", kMinimum},
    {"min {NaN} xorsign abs bf16", "t=tt", kMinimum},
    {"min {NaN} bf16x2", "t=tt", kMinimum, Taint::Moved},
    {"min {NaN} xorsign abs bf16x2", "t=tt", kMinimum, Taint::Moved},
    {"min {ftz} {NaN} {abs} f32", "t=ttt", kActiveLanes<extreme_of_three<false>>},

    {"max f32", "t=tt", kAllLanes<maximum32>},
    {"max f64", "t=tt", kMaximum},
    {"max {ftz} {NaN} f32|f16", "t=tt", kMaximum},
    {"max {ftz} {NaN} xorsign abs f32|f16", "t=tt", kMaximum},
    {"max {ftz} {NaN} f16x2", "t=tt", kMaximum, Taint::Moved},
    {"max {ftz} {NaN} xorsign abs f16x2", "t=tt", kMaximum, Taint::Moved},
    {"max {NaN} bf16", "t=tt", kMaximum},
    {"max {NaN} xorsign abs bf16", "t=tt", kMaximum},
    {"max {NaN} bf16x2", "t=tt", kMaximum, Taint::Moved},
    {"max {NaN} xorsign abs bf16x2", "t=tt", kMaximum, Taint::Moved},
    {"max {ftz} {NaN} {abs} f32", "t=ttt", kActiveLanes<extreme_of_three<true>>},
};

}  // namespace

std::span<const Form> sign_and_extreme_forms() { return kSignAndExtremeForms; }

}  // namespace cugrade::sim::alu
