#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

namespace cugrade {

// With its first `from` replaced. The test stops if there is none.
inline std::string edited(std::string_view text, std::string_view from, std::string_view to) {
    const size_t at = text.find(from);
    REQUIRE_MESSAGE(at != std::string_view::npos, std::string(from));
    return std::string(text).replace(at, from.size(), to);
}

}  // namespace cugrade
