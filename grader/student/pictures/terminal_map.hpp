// An output as a few lines of text, with a heading, a legend and the pattern that it shows, if any.
#pragma once

#include "grader/report/report.hpp"
#include "grader/student/pictures/buffer_map.hpp"

namespace cugrade {

constexpr size_t kMapColumns = 80;

std::string terminal_map(const BufferMap& map, TextStyle style);

}  // namespace cugrade
