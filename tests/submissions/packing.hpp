// Makes archives for tests, sound and unsound.
#pragma once

#include <string>
#include <vector>

#include "grader/instructor/submissions/archive.hpp"

namespace cugrade {

struct Packed {
    std::string path;
    std::string bytes;  // For a link, its target.
    EntryType type = EntryType::File;
    bool is_hard_link = false;
};

// The archive's bytes, in the format of an extension: ".zip", ".7z", ".tar.gz". The options are libarchive's, such as
// "zip:encryption=zipcrypt". A zip with a name that is not UTF-8 is written as Windows does, with no word of its code
// page.
std::string pack(const std::vector<Packed>& entries, const std::string& extension = ".zip",
                 const std::string& options = "");

}  // namespace cugrade
