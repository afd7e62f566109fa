// Where the instructor gives no seed, cugrade draws one. Otherwise students could fit their code to the inputs.
#pragma once

#include "grader/instructor/grading/out_folder.hpp"

namespace cugrade {

// The seed in `file`. If that is absent, it gets the seed of the results in `out`, or else a new one.
uint64_t secret_seed_in(const fs::path& file, const OutFolder& out);

// What such a file holds. It has a new seed, unless `earlier` can be a secret one.
std::string seed_file(uint64_t earlier = 0);

}  // namespace cugrade
