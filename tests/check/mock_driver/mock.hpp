// A libcuda.so.1 for tests. Environment variables say what GPU it describes, and what goes wrong:
//
//   MOCK_CAPABILITY      86. Without it, the driver finds no GPU.
//   MOCK_DRIVER_VERSION  13000
//   MOCK_NAME            The GPU's name, if not "Mock GPU".
//   MOCK_TOTAL_MIB       Its memory, if not 16 GiB. MOCK_TAKEN_MIB of that is not free.
//   MOCK_FOLDER          Without it, no context opens. Processes meet there, and write to its file `log`.
//   MOCK_EXCLUSIVE       1 for Exclusive_Process mode. A process has the GPU while it locks the file `gpu`.
//   MOCK_MOVED           1 to see pinned memory at another address than the host does, as under WSL2.
//   MOCK_BUSY_PERCENT    The share of the GPU's time that other programs take.
//   MOCK_LAUNCH_ERROR    The error of a kernel whose name has "unlucky" in it.
//   MOCK_LOOKUP_ERROR    The error of looking for such a kernel.
//   MOCK_LOST            1 if no context opens any more after that kernel's error.
#pragma once

#include <cstdlib>
#include <string>

#include "harness/gpu/driver.hpp"

namespace cugrade::gpu {

inline std::string text_setting(const char* name, const char* otherwise = "") {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

inline int setting(const char* name, const char* otherwise = "0") { return std::stoi(text_setting(name, otherwise)); }

inline size_t total_bytes() { return static_cast<size_t>(setting("MOCK_TOTAL_MIB", "16384")) << 20; }

template <class Value>
Result give(Value* place, Value value) {
    *place = value;
    return kSuccess;
}

}  // namespace cugrade::gpu
