// NVIDIA's debugger, checker and profiler.
#pragma once

#include <array>

#include "grader/report/command_text.hpp"
#include "harness/compile/compiler.hpp"

namespace cugrade {

inline constexpr std::array<const char*, 3> kGpuTools = {"cuda-gdb", "compute-sanitizer", "ncu"};
constexpr std::string_view kHowToGetGpuTools =
    "They need a GPU, and come with the CUDA Toolkit, or with conda-forge's cuda-gdb, cuda-sanitizer-api and "
    "nsight-compute.";

// Beside nvcc or on PATH; empty if it is in neither place.
inline fs::path find_gpu_tool(const std::string& name, const Toolchain& toolchain) {
    const fs::path beside = toolchain.nvcc.parent_path() / name;
    return fs::exists(beside) ? beside : program_on_path(name);
}

}  // namespace cugrade
