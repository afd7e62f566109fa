#pragma once

#include <string>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

// Writes a working exercise into the course, which it makes if need be, and returns the files to edit. An id without a
// number gets the next one. Nothing is ever overwritten.
std::vector<fs::path> write_new_exercise(const fs::path& course, const std::string& id);

}  // namespace cugrade
