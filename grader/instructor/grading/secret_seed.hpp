// Where the instructor gives no seed, cugrade draws one. Otherwise students could report_progress their code the
// inputs.
#pragma once

#include <cstdint>

#include "harness/base/files.hpp"

namespace cugrade {

// The seed in `file`. If that is absent, a new one is drawn and written there. A damaged file is an Error.
uint64_t secret_seed_in(const fs::path& file);

// What such a file holds, with a new seed.
std::string new_seed_file();

}  // namespace cugrade
