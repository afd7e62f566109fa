#pragma once

#include <cstdlib>
#include <string>

namespace cugrade {

// A service may set a variable to nothing, which counts as unset.
inline std::string variable_or(const char* name, const std::string& fallback) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace cugrade
