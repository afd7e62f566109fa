#include "harness/sim/alu/half.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <initializer_list>

namespace cugrade::sim {
namespace {

// Counts the finite values that do not come back, or whose midpoint with the next one rounds the wrong way.
int count_misrounded(uint16_t largest) {
    int wrong = 0;
    for (uint16_t bits = 0; bits < largest; ++bits) {
        const auto next = static_cast<uint16_t>(bits + 1);
        const double middle = (half_to_double(bits) + half_to_double(next)) / 2;
        const bool is_right =
            to_half(half_to_double(bits)) == bits && to_half(-half_to_double(bits)) == (bits | 0x8000) &&
            to_half(middle) == (bits % 2 == 0 ? bits : next) && to_half(std::nextafter(middle, 0.0)) == bits &&
            to_half(std::nextafter(middle, HUGE_VAL)) == next;
        if (!is_right) ++wrong;
    }
    return wrong;
}

TEST_CASE("half") {
    CHECK(half_to_float(0x3c00) == 1);
    CHECK(half_to_float(0xfbff) == -65504);
    CHECK(half_to_double(0x0001) == 0x1p-24);
    CHECK(std::isinf(half_to_float(0x7c00)));
    CHECK(std::isnan(half_to_float(0x7c01)));
    CHECK(to_half(65519.9) == 0x7bff);
    CHECK(to_half(65520) == 0x7c00);
    CHECK(to_half(-NAN) == 0x7fff);
    CHECK(count_misrounded(0x7bff) == 0);
}

}  // namespace
}  // namespace cugrade::sim
