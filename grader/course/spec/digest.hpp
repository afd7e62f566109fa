#pragma once

#include <span>

#include "grader/course/spec/field.hpp"

namespace cugrade {

// Of what the field says, whatever its layout, its comments and the order of its keys. `left_out` has the paths of
// keys that do not count, such as "/timing/points".
std::string digest_of(const Field& field, std::span<const std::string_view> left_out = {});

}  // namespace cugrade
