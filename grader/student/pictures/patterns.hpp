// The classic shapes of a wrong output. A wrong name sends a student the wrong way, so each is claimed only if every
// cell bears it out, and enough of them that it cannot be chance.
#pragma once

#include "grader/student/pictures/buffer_map.hpp"

namespace cugrade {

// One sentence, which starts with the pattern's name.
std::optional<std::string> recognise(const BufferMap& map);

// moved_values.cpp: the right values are there, in other places.
std::optional<std::string> transposed(const BufferMap& map);
std::optional<std::string> transposed_in_tiles(const BufferMap& map);
std::optional<std::string> shifted_by_one(const BufferMap& map);

// damaged_parts.cpp: the faults keep to one part of the output.
std::optional<std::string> only_first_block(const BufferMap& map);
std::optional<std::string> only_partial_blocks(const BufferMap& map);
std::optional<std::string> only_the_border(const BufferMap& map);

}  // namespace cugrade
