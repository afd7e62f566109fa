// Which case `cugrade debug` picks, and the command lines that it gives for it.
#pragma once

#include "grader/report/report.hpp"
#include "harness/debug/debug_build.hpp"

namespace cugrade {

// NVIDIA's debugger, checker and profiler.
constexpr const char* kGpuTools[] = {"cuda-gdb", "compute-sanitizer", "ncu"};
constexpr std::string_view kHowToGetGpuTools =
    "They need a GPU, and come with the CUDA Toolkit, or with conda-forge's cuda-gdb, cuda-sanitizer-api and "
    "nsight-compute.";

// Beside nvcc or on PATH; empty if it is in neither place.
fs::path find_gpu_tool(const std::string& name, const Toolchain& toolchain);

struct DebugChoice {
    size_t place = 0;     // Among the cases.
    size_t profiled = 0;  // A profile says most of the timed case.
    std::optional<Finding> finding;
};

// The case named `wanted`; without one, that of the leading finding, or else the first. An unknown name is an Error.
DebugChoice choose_debug_case(const std::vector<SpecCase>& cases, const std::vector<Finding>& findings,
                              const std::string& wanted);

std::string debug_advice(const std::vector<SpecCase>& cases, const DebugChoice& choice, const DebugPrograms& programs,
                         const Toolchain& toolchain, TextStyle style);

}  // namespace cugrade
