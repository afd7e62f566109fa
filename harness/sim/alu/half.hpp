// Half-precision floats, as bits. Narrowing rounds to nearest even, once, and turns every NaN into 0x7fff as the
// GPU does. A float argument widens exactly, so the functions of a double serve for it too.
#pragma once

#include <cstdint>

namespace cugrade::sim {

float half_to_float(uint16_t bits);
double half_to_double(uint16_t bits);
uint16_t to_half(double value);

}  // namespace cugrade::sim
