#pragma once

#include <string>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

struct ZipEntry {
    std::string name;  // In ASCII.
    fs::path file;
    bool executable = false;
};

// Atomically, and the same bytes for the same entries.
void write_zip(const fs::path& file, const std::vector<ZipEntry>& entries);

}  // namespace cugrade
