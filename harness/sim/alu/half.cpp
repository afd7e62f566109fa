#include "harness/sim/alu/half.hpp"

#include "harness/sim/alu/soft_float.hpp"

namespace cugrade::sim {

float half_to_float(uint16_t bits) { return static_cast<float>(half_to_double(bits)); }
double half_to_double(uint16_t bits) { return alu::to_double(bits, alu::kHalf); }
uint16_t to_half(double value) { return static_cast<uint16_t>(alu::round_double(value, {alu::kHalf})); }

}  // namespace cugrade::sim
