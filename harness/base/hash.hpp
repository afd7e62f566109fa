#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256_of_file(const fs::path& file);  // Throws if it cannot be read.

// One digest of several texts, which also depends on where each ends.
std::string fingerprint(const std::vector<std::string>& parts);

}  // namespace cugrade
