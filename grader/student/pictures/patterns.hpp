// The classic shapes of a wrong output. A wrong name sends a student the wrong way, so each is named only if every
// cell fits it, and so many do that it cannot be chance.
#pragma once

#include "grader/student/pictures/buffer_map.hpp"

namespace cugrade {

// One sentence, which starts with the pattern's name.
std::optional<std::string> recognise(const BufferMap& map);

}  // namespace cugrade
