// Compares sources by their tokens. Comments, layout and ignorable pasted text make no difference.
#pragma once

#include <string>
#include <string_view>

namespace cugrade {

// Stops at the first difference, so it is cheap for files that differ.
bool is_same_code(std::string_view left, std::string_view right);

// Equal for sources that are the same code. Courses store it, so it must not change.
std::string code_digest(std::string_view source);

}  // namespace cugrade
