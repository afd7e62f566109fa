// The mock driver's description of its GPU.
#include <cstdio>
#include <map>

#include "harness/runtime/device/device.hpp"
#include "tests/check/mock_driver/mock.hpp"

using namespace cugrade;
using namespace cugrade::gpu;

extern "C" {

Result cuInit(unsigned /*flags*/) { return setting("MOCK_CAPABILITY") != 0 ? kSuccess : kNoDevice; }
Result cuGetErrorString(Result /*error*/, const char** text) { return give<const char*>(text, "the mock refuses"); }
Result cuDriverGetVersion(int* version) { return give(version, setting("MOCK_DRIVER_VERSION")); }
Result cuDeviceGet(int* device, int /*number*/) { return give(device, 0); }
Result cuDeviceTotalMem_v2(size_t* bytes, int /*device*/) { return give(bytes, total_bytes()); }

Result cuDeviceGetName(char* name, int size, int /*device*/) {
    std::snprintf(name, size, "%s", text_setting("MOCK_NAME", "Mock GPU").c_str());
    return kSuccess;
}

Result cuDeviceGetAttribute(int* value, int number, int /*device*/) {
    std::map<int, int> values = {{attribute::kMajor, setting("MOCK_CAPABILITY") / 10},
                                 {attribute::kMinor, setting("MOCK_CAPABILITY") % 10},
                                 {attribute::kComputeMode, 3 * setting("MOCK_EXCLUSIVE")}};
    const bool is_launch_limit = number <= attribute::kSharedBytesPerBlock;
    return give(value, is_launch_limit && !text_setting("MOCK_FOLDER").empty() ? 65535 : values[number]);
}
}
