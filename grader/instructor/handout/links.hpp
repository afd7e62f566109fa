// The links from one Markdown page to files beside it. Paths are relative to the folder that holds them all.
#pragma once

#include "grader/instructor/handout/contents.hpp"

namespace cugrade {

std::vector<fs::path> linked_files(const std::string& text, const fs::path& page);

// A link to something that is not among the files becomes its plain words.
std::string without_dead_links(std::string text, const fs::path& page, const FileSet& files);

}  // namespace cugrade
