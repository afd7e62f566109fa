// The tables of speeds: with names for the class's report, and under aliases for the instructor to post.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

constexpr const char* kSpeedsFile = "speeds-to-post.html";

// A part of the body of index.html. Empty if no one has a speed.
std::string speeds_section(const ClassMarks& marks);

// Writes kSpeedsFile, or removes an earlier run's if no one has a speed.
std::optional<fs::path> write_speeds_page(const ClassMarks& marks, const fs::path& folder);
bool is_speeds_page(const fs::path& file);  // Whether cugrade wrote it.

}  // namespace cugrade
