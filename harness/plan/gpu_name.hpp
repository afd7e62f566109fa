#pragma once

#include <string_view>

namespace cugrade {

// Whether what a user wrote, such as "A100", names the GPU that the driver calls "NVIDIA A100-SXM4-40GB". Whole words
// are compared, in any letter case. "RTX 3060" does not name an RTX 3060 Ti, which is another model.
bool names_gpu(std::string_view written, std::string_view gpu_name);

}  // namespace cugrade
