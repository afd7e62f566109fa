#include "grader/judge/engine.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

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

}  // namespace cugrade
