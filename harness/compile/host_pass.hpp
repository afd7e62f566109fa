// nvcc's last step has the host compiler read 30,000 lines of CUDA's headers, which are the same for most submissions.
// Here that step is taken apart from nvcc, with those lines precompiled.
#pragma once

#include "harness/compile/nvcc.hpp"

namespace cugrade {

// As compile_cuda, for a unit from caller_source. Every failure that it reports is nvcc's own.
ToolResult compile_caller(const BuildDir& build_dir, const CudaUnit& unit, const std::string& object);

}  // namespace cugrade
