// The .approx instructions. The GPU's tables are not public, so these round the true value, which lies within the
// documented error. Where that is all there is to it (rcp, sqrt, div.full), float_arithmetic.cpp has the form.
#include <cmath>

#include "harness/sim/alu/float_rules.hpp"
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

double sine(double a) { return std::sin(a); }
double cosine(double a) { return std::cos(a); }
double logarithm(double a) { return std::log2(a); }
double power_of_two(double a) { return std::exp2(a); }
double hyperbolic_tangent(double a) { return std::tanh(a); }
double one_over(double a) { return 1 / a; }
double reciprocal_root(double a) { return 1 / std::sqrt(a); }

template <double (*Function)(double)>
uint64_t rounded(Modifiers m, uint64_t a) {
    return finish_float(m, round_double(Function(read_float(m, a)), target_of(m)), {a});
}

// The seed of a Newton iteration: it reads and writes only the upper word of a double.
template <double (*Function)(double)>
uint64_t upper_word(Modifiers m, uint64_t a) {
    constexpr FloatFormat kUpperWord{11, 20};
    const uint64_t bits = round_double(Function(read_float(m, a >> 32 << 32)), {kUpperWord});
    return flush_subnormal(bits, kUpperWord) << 32;
}

// a × (1 / b), where the reciprocal of a huge b is flushed to zero.
uint64_t approximate_divide(Modifiers m, uint64_t a, uint64_t b) {
    const double dividend = read_float(m, a);
    const double divisor = read_float(m, b);
    const double quotient = std::abs(divisor) > 0x1p126 ? dividend * std::copysign(0.0, divisor) : dividend / divisor;
    return finish_float(m, round_double(quotient, target_of(m)));
}

constexpr Form kApproximateForms[] = {
    {"div approx {ftz} f32", "t=tt", kActiveLanes<approximate_divide>},
    {"rcp approx ftz f64", "t=t", kActiveLanes<upper_word<one_over>>},
    {"rsqrt approx ftz f64", "t=t", kActiveLanes<upper_word<reciprocal_root>>},
    {"rsqrt approx f64", "t=t", kActiveLanes<rounded<reciprocal_root>>},
    {"rsqrt approx {ftz} f32", "t=t", kActiveLanes<rounded<reciprocal_root>>},
    {"sin approx {ftz} f32", "t=t", kActiveLanes<rounded<sine>>},
    {"cos approx {ftz} f32", "t=t", kActiveLanes<rounded<cosine>>},
    {"lg2 approx {ftz} f32", "t=t", kActiveLanes<rounded<logarithm>>},
    {"ex2 approx f32|f16", "t=t", kElements<rounded<power_of_two>>},
    {"ex2 approx ftz f32|bf16", "t=t", kElements<rounded<power_of_two>>},
    {"ex2 approx f16x2", "t=t", kElements<rounded<power_of_two>>, Taint::Moved},
    {"ex2 approx ftz bf16x2", "t=t", kElements<rounded<power_of_two>>, Taint::Moved},
    {"tanh approx f32|f16|bf16", "t=t", kElements<rounded<hyperbolic_tangent>>},
    {"tanh approx f16x2|bf16x2", "t=t", kElements<rounded<hyperbolic_tangent>>, Taint::Moved},
};

}  // namespace

std::span<const Form> approximate_forms() { return kApproximateForms; }

}  // namespace cugrade::sim::alu
