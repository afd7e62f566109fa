#pragma once

#include <string>
#include <vector>

namespace cugrade {

// What $CUGRADE_WITHOUT names, so that fallbacks can be tested: layers of confinement, a GPU's "guards" and "gate", and
// the simulator's "patterns" and "repeats".
std::vector<std::string> switched_off();
bool is_switched_off(const std::string& feature);

}  // namespace cugrade
