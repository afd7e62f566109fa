#include "harness/compile/silent_rerun.hpp"

#include <fmt/core.h>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kCommon = R"(#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
typedef struct { unsigned x, y, z; } dim3;
int cudaDeviceSynchronize(void);
static unsigned long long launches;
static int count_launch(int status) {
    if (status != 0 || __atomic_add_fetch(&launches, 1, __ATOMIC_RELAXED) < LAUNCHES) return status;
    cudaDeviceSynchronize();
    _exit(0);
}
/* Input that the first run used up cannot be had again, and a program might wait for it without end. */
static ssize_t leave(void* cookie, char* buffer, size_t size) { _exit(0); }
__attribute__((constructor(101))) static void watch_input(void) {
    if (lseek(0, 0, SEEK_CUR) < 0) stdin = fopencookie(NULL, "r", (cookie_io_functions_t){.read = leave});
}
/* A file that would be updated is only read; one that would be written is /dev/null. */
#define STREAM(path, mode) mode[0] == 'r' ? path : "/dev/null", mode[0] == 'r' ? "r" : mode
static int open_harmlessly(int folder, const char* path, int flags) {
    const int writes = (flags & O_ACCMODE) == O_WRONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
    return __real_openat(folder, writes ? "/dev/null" : path, writes ? O_RDWR : O_RDONLY);
}
)";

// In a definition, @ stands for the function's name.
struct Wrappers {
    std::string_view names;
    std::string_view definition;
};

constexpr Wrappers kWrappers[] = {
    {"fopen fopen64",
     "void* __real_@(const char*, const char*);\n"
     "void* __wrap_@(const char* path, const char* mode) { return __real_@(STREAM(path, mode)); }"},
    {"freopen freopen64",
     "void* __real_@(const char*, const char*, void*);\n"
     "void* __wrap_@(const char* path, const char* mode, void* file) { return __real_@(STREAM(path, mode), file); }"},
    {"open open64",
     "int __wrap_@(const char* path, int flags, ...) { return open_harmlessly(AT_FDCWD, path, flags); }"},
    {"openat openat64",
     "int __wrap_@(int folder, const char* path, int flags, ...) { return open_harmlessly(folder, path, flags); }"},
    {"creat creat64", "int __wrap_@(const char* path) { return open_harmlessly(AT_FDCWD, path, O_WRONLY); }"},
    {"remove unlink unlinkat rename renameat mkdir mkdirat rmdir link symlink truncate truncate64",
     "int __wrap_@(void) { return 0; }"},
    {"cudaLaunchKernel __cudaLaunchKernel",
     "int __real_@(void*, dim3, dim3, void**, size_t, void*);\n"
     "int __wrap_@(void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, void* stream) {\n"
     "    return count_launch(__real_@(kernel, grid, block, arguments, shared, stream));\n}"},
};

}  // namespace

std::string silent_rerun_source(uint64_t launches) {
    std::string source =
        fmt::format("#define LAUNCHES {}ULL\nint __real_openat(int, const char*, int, ...);\n{}", launches, kCommon);
    for (const Wrappers& wrappers : kWrappers) {
        for (const std::string& name : split(wrappers.names, ' '))
            source += replace_all(wrappers.definition, "@", name) + "\n";
    }
    return source;
}

std::string silent_rerun_link_option() {
    std::string option = "-Wl";
    for (const Wrappers& wrappers : kWrappers) {
        for (const std::string& name : split(wrappers.names, ' ')) option += ",--wrap=" + name;
    }
    return option;
}

}  // namespace cugrade
