#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace cugrade::sim {

struct PrintfSource {
    std::function<uint64_t(uint32_t bytes)> next_argument;
    std::function<std::string(uint64_t address)> string_at;
};

// Formats as a kernel's printf does. A conversion that it does not know is printed as it stands.
std::string format_printf(std::string_view format, const PrintfSource& source);

}  // namespace cugrade::sim
