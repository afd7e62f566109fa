// The correctly rounded floating-point operations. The host computes the plain round-to-nearest forms.
#include <cmath>

#include "harness/sim/alu/float_rules.hpp"
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

uint32_t add32(float a, float b) { return single_result(a + b); }
uint32_t subtract32(float a, float b) { return single_result(a - b); }
uint32_t multiply32(float a, float b) { return single_result(a * b); }
uint32_t fma32(float a, float b, float c) { return single_result(std::fma(a, b, c)); }
uint32_t divide32(float a, float b) { return single_result(a / b); }
uint32_t reciprocal32(float a) { return single_result(1 / a); }
uint32_t square_root32(float a) { return single_result(std::sqrt(a)); }

uint64_t float_add(Modifiers m, uint64_t a, uint64_t b) {
    return finish_float(m, round_fma(read_float(m, a), 1, read_float(m, b), target_of(m)), {b, a});
}

uint64_t float_subtract(Modifiers m, uint64_t a, uint64_t b) {
    return finish_float(m, round_fma(read_float(m, a), 1, -read_float(m, b), target_of(m)), {b, a});
}

uint64_t float_multiply(Modifiers m, uint64_t a, uint64_t b) {
    return finish_float(m, round_product(read_float(m, a), read_float(m, b), target_of(m)), {b, a});
}

uint64_t fused(Modifiers m, uint64_t a, uint64_t b, uint64_t c) {
    return finish_float(m, round_fma(read_float(m, a), read_float(m, b), read_float(m, c), target_of(m)), {b, c, a});
}

uint64_t float_divide(Modifiers m, uint64_t a, uint64_t b) {
    return finish_float(m, round_quotient(read_float(m, a), read_float(m, b), target_of(m)), {a, b});
}

uint64_t float_reciprocal(Modifiers m, uint64_t a) {
    return finish_float(m, round_quotient(1, read_float(m, a), target_of(m)), {a});
}

uint64_t square_root(Modifiers m, uint64_t a) {
    return finish_float(m, round_square_root(read_float(m, a), target_of(m)), {a});
}

double host_add(double a, double b) { return a + b; }
double host_subtract(double a, double b) { return a - b; }
double host_multiply(double a, double b) { return a * b; }
double host_fma(double a, double b, double c) { return std::fma(a, b, c); }
double host_divide(double a, double b) { return a / b; }
double host_reciprocal(double a) { return 1 / a; }
double host_square_root(double a) { return std::sqrt(a); }

// Hosts differ in which NaN they give, so the general function settles those.
template <auto Host, auto General, class... Sources>
uint64_t on_host(Modifiers m, Sources... sources) {
    const double value = Host(std::bit_cast<double>(sources)...);
    return std::isnan(value) ? General(m, sources...) : std::bit_cast<uint64_t>(value);
}

template <auto Host, auto General, class... Sources>
constexpr Loops host_loops(uint64_t (* /*unused*/)(Modifiers, Sources...)) {
    return kActiveLanes<on_host<Host, General, Sources...>>;
}

template <auto Host, auto General>
constexpr Loops kOnHost = host_loops<Host, General>(General);

constexpr Form kFloatForms[] = {
    {"add {rn} f32", "t=tt", kAllLanes<add32>},
    {"add {rn} f64", "t=tt", kOnHost<host_add, float_add>},
    {"add {$round} {ftz} {sat} f32", "t=tt", kElements<float_add>},
    {"add $round f64", "t=tt", kElements<float_add>},
    {"add {rn} {ftz} {sat} f16", "t=tt", kElements<float_add>},
    {"add {rn} {ftz} {sat} f16x2", "t=tt", kElements<float_add>, Taint::Moved},
    {"add {rn} bf16", "t=tt", kElements<float_add>},
    {"add {rn} bf16x2", "t=tt", kElements<float_add>, Taint::Moved},

    {"sub {rn} f32", "t=tt", kAllLanes<subtract32>},
    {"sub {rn} f64", "t=tt", kOnHost<host_subtract, float_subtract>},
    {"sub {$round} {ftz} {sat} f32", "t=tt", kElements<float_subtract>},
    {"sub $round f64", "t=tt", kElements<float_subtract>},
    {"sub {rn} {ftz} {sat} f16", "t=tt", kElements<float_subtract>},
    {"sub {rn} {ftz} {sat} f16x2", "t=tt", kElements<float_subtract>, Taint::Moved},
    {"sub {rn} bf16", "t=tt", kElements<float_subtract>},
    {"sub {rn} bf16x2", "t=tt", kElements<float_subtract>, Taint::Moved},

    {"mul {rn} f32", "t=tt", kAllLanes<multiply32>},
    {"mul {rn} f64", "t=tt", kOnHost<host_multiply, float_multiply>},
    {"mul {$round} {ftz} {sat} f32", "t=tt", kElements<float_multiply>},
    {"mul $round f64", "t=tt", kElements<float_multiply>},
    {"mul {rn} {ftz} {sat} f16", "t=tt", kElements<float_multiply>},
    {"mul {rn} {ftz} {sat} f16x2", "t=tt", kElements<float_multiply>, Taint::Moved},
    {"mul {rn} bf16", "t=tt", kElements<float_multiply>},
    {"mul {rn} bf16x2", "t=tt", kElements<float_multiply>, Taint::Moved},

    {"fma rn f32", "t=ttt", kAllLanes<fma32>},
    {"fma rn f64", "t=ttt", kOnHost<host_fma, fused>},
    {"fma $round {ftz} {sat} f32", "t=ttt", kElements<fused>},
    {"fma $round f64", "t=ttt", kElements<fused>},
    {"fma rn {ftz} {sat|relu} f16", "t=ttt", kElements<fused>},
    {"fma rn {ftz} {sat|relu} f16x2", "t=ttt", kElements<fused>, Taint::Moved},
    {"fma rn {relu} bf16", "t=ttt", kElements<fused>},
    {"fma rn {relu} bf16x2", "t=ttt", kElements<fused>, Taint::Moved},
    {"mad rn f32", "t=ttt", kAllLanes<fma32>},
    {"mad $round {ftz} {sat} f32", "t=ttt", kElements<fused>},
    {"mad $round f64", "t=ttt", kElements<fused>},

    {"div rn|full f32", "t=tt", kAllLanes<divide32>},
    {"div rn f64", "t=tt", kOnHost<host_divide, float_divide>},
    {"div $round|full {ftz} f32", "t=tt", kActiveLanes<float_divide>},
    {"div $round f64", "t=tt", kActiveLanes<float_divide>},
    {"rcp rn|approx f32", "t=t", kAllLanes<reciprocal32>},
    {"rcp rn f64", "t=t", kOnHost<host_reciprocal, float_reciprocal>},
    {"rcp $round|approx {ftz} f32", "t=t", kActiveLanes<float_reciprocal>},
    {"rcp $round f64", "t=t", kActiveLanes<float_reciprocal>},
    {"sqrt rn|approx f32", "t=t", kAllLanes<square_root32>},
    {"sqrt rn f64", "t=t", kOnHost<host_square_root, square_root>},
    {"sqrt $round|approx {ftz} f32", "t=t", kActiveLanes<square_root>},
    {"sqrt $round f64", "t=t", kActiveLanes<square_root>},
};

}  // namespace

std::span<const Form> float_forms() { return kFloatForms; }

}  // namespace cugrade::sim::alu
