// NVIDIA's debugger, checker and profiler: where they are, and how to call them.
#pragma once

#include "harness/debug/debug_build.hpp"

namespace cugrade {

constexpr const char* kGpuTools[] = {"cuda-gdb", "compute-sanitizer", "ncu"};
constexpr std::string_view kHowToGetGpuTools =
    "They need a GPU, and come with the CUDA Toolkit, or with conda-forge's cuda-gdb, cuda-sanitizer-api and "
    "nsight-compute.";

// Beside nvcc or on PATH; empty if it is in neither place.
fs::path find_gpu_tool(const std::string& name, const Toolchain& toolchain);

struct GpuToolCall {
    std::string purpose;
    std::string tool;                  // One of kGpuTools.
    std::vector<std::string> options;  // These come before the program.
};

GpuToolCall debugger_call(const DebugPrograms& programs);
// With the check that would show a finding of this kind.
GpuToolCall sanitizer_call(std::optional<Kind> kind);

}  // namespace cugrade
