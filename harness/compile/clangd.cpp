#include "harness/compile/clangd.hpp"

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// clang's own CUDA headers work only with the toolkits that it knows. This shows it the headers as nvcc sees them.
constexpr std::string_view kClangdPrelude = R"(// Written by cugrade, for clangd alone.
#pragma clang system_header
#define __CUDACC__

// nvcc lets kernels call the C library's functions. The macro keeps the C++ library out of that.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#pragma clang force_cuda_host_device begin
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#pragma clang force_cuda_host_device end
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <assert.h>
extern "C" __attribute__((device)) void __assert_fail(const char*, const char*, unsigned, const char*);

// These use __noinline__, which CUDA then makes a macro.
#include <memory>
#include <string>

#include <cuda.h>
#include <cuda_runtime.h>

// clang turns <<<...>>> into a call of one of these, by the toolkit's version that it assumes.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, void* stream = 0);
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);
)";

// clang may otherwise pick a GCC that has no C++ headers, and would not find one in .deps at all.
Arguments host_header_options(const Toolchain& toolchain) {
    const BuildDir build_dir(toolchain, {}, Trust::Trusted);
    const std::string log = build_dir.host_compiler({"-E", "-v", "-xc++", "/dev/null"}).log;
    Arguments options;
    for (const std::string& line : split(before(after(log, "<...> search starts here:\n"), "\nEnd of search"), '\n')) {
        const fs::path folder = fs::path(trim(line)).lexically_normal();
        // clang brings its own of the headers that are part of a compiler.
        if (!folder.is_absolute() || fs::exists(folder / "stdarg.h")) continue;
        options.push_back((contains(folder.string(), "/c++") ? "-isystem" : "-idirafter") + folder.string());
    }
    return options.empty() ? options : Arguments{"-nostdlibinc"} + options;
}

}  // namespace

std::string_view clangd_prelude() { return kClangdPrelude; }

Arguments clangd_options(const Toolchain& toolchain, const fs::path& prelude) {
    Arguments options = split(
        "-xcuda -std=c++17 --cuda-host-only -nocudainc -nocudalib --cuda-path=/none -ferror-limit=0 "
        "-Xclang -fcuda-allow-variadic-functions",
        ' ');
    const std::vector<std::string> version = split(toolchain.version + ".0.0", '.');
    options = options + Arguments{"-D__CUDACC_VER_MAJOR__=" + version[0], "-D__CUDACC_VER_MINOR__=" + version[1],
                                  "-D__CUDACC_VER_BUILD__=" + version[2]};
    if (const fs::path& headers = toolchain.cuda_headers; !headers.empty()) {
        for (const fs::path& folder : {headers, headers / "cccl"}) options.push_back("-isystem" + folder.string());
    }
    return options + host_header_options(toolchain) + Arguments{"-include" + prelude.string()};
}

}  // namespace cugrade
