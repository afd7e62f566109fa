#include "harness/client/identity.hpp"

#include <fmt/core.h>
#include <glob.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <set>

#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/compile/cache.hpp"

namespace cugrade {
namespace {

std::vector<fs::path> engine_files() {
    const fs::path support = support_folder();
    std::vector<fs::path> files = {"/proc/self/exe", support / "cugrade-worker", support / "cugrade-confine"};
    for (const fs::path& source : std::set<fs::path>(fs::recursive_directory_iterator(support / "harness"), {})) {
        if (fs::is_regular_file(source)) files.push_back(source);
    }
    return files;
}

// A package or a copy can keep a file's size and time of modification, but not its time of change.
std::string change_stamp(const fs::path& file) {
    struct stat status = {};
    if (::stat(file.c_str(), &status) != 0) throw_system_error("cannot read " + file.string());
    return fmt::format("{} {} {} {}.{}", file.string(), status.st_ino, status.st_size, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec);
}

std::vector<std::string> paths_matching(const char* pattern) {
    glob_t found{};
    std::vector<std::string> paths;
    if (glob(pattern, 0, nullptr, &found) == 0) paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return paths;
}

}  // namespace

std::string engine_digest() {
    const std::vector<fs::path> files = engine_files();
    const auto over_files = [&](std::string (*describe)(const fs::path&)) {
        std::vector<std::string> parts;
        parts.reserve(files.size());
        for (const fs::path& file : files) parts.push_back(describe(file));
        return fingerprint(parts);
    };
    const auto hash = [&](const fs::path& draft) { write_file(draft / "digest", over_files(sha256_of_file)); };
    return read_file(cached("engine", over_files(change_stamp), hash) / "digest");
}

std::string machine_identity() {
    utsname system{};
    uname(&system);
    std::vector<std::string> parts = {system.nodename, system.release};
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "LD_LIBRARY_PATH", "CUGRADE_WITHOUT"}) {
        const char* value = std::getenv(name);
        parts.emplace_back(value != nullptr ? std::string("=") + value : "");
    }
    // A device's node is made anew when its driver is loaded, and the linker's cache when a library is installed.
    for (const char* pattern : {"/dev/nvidia[0-9]*", "/dev/dxg", "/proc/driver/nvidia/gpus/*", "/etc/ld.so.cache"}) {
        for (const std::string& path : paths_matching(pattern))
            parts.push_back(path.starts_with("/proc") ? path : path + file_stamp(path));
    }
    return fingerprint(parts);
}

}  // namespace cugrade
