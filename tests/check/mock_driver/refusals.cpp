// Every function that cugrade looks up, failing. The definitions are weak, so those in the other files replace them.
#include "harness/gpu/driver.hpp"

using namespace cugrade::gpu;

#define CUGRADE_REFUSE(name, suffix, ...)                     \
    [[gnu::weak]] Result name(__VA_ARGS__) asm(#name suffix); \
    Result name(__VA_ARGS__) { return kNotSupported; }
CUGRADE_DRIVER_FUNCTIONS(CUGRADE_REFUSE)
