#include "harness/compile/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <set>

#include "harness/base/descriptor.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/compile/compiler.hpp"

namespace cugrade {
namespace {

// Raise the number when entries change in a way that their keys do not show. Older entries then age and are pruned.
constexpr const char* kEntryFormat = "format 2";
constexpr const char* kChecksum = "checksum";
constexpr std::chrono::minutes kPruneEvery{20};

fs::path store() { return cache_folder() / "compiled-1"; }

fs::path entry_folder(std::string_view section, const std::string& key) {
    return store() / fmt::format("{}-{}", section, fingerprint({kEntryFormat, key}).substr(0, 32));
}

void make_folder(const fs::path& folder) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure) {
        throw Error(
            fmt::format("cannot write to the cache in {}: {}. Set CUGRADE_CACHE to a folder that has room "
                        "and that you may write to.",
                        cache_folder().string(), failure.message()));
    }
}

void discard(const fs::path& folder) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
}

// Locks one byte of a shared file, chosen by the entry, so that no lock files pile up. It only saves double work:
// where the file system has no locks, the first rename wins.
class EntryLock {
public:
    explicit EntryLock(const fs::path& entry)
        : file_(::open((store() / "locks").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)),
          offset_(std::stoll(sha256(entry.filename().string()).substr(0, 12), nullptr, 16)) {
        set(F_WRLCK);
    }
    EntryLock(const EntryLock&) = delete;
    EntryLock& operator=(const EntryLock&) = delete;
    ~EntryLock() { set(F_UNLCK); }

private:
    void set(short type) const {
        struct flock range = {};
        range.l_type = type;
        range.l_start = offset_;
        range.l_len = 1;
        while (::fcntl(file_.get(), F_OFD_SETLKW, &range) != 0 && errno == EINTR) {
        }
    }

    Descriptor file_;
    off_t offset_;
};

// It covers the entry's name, and which files there are, so that files from another entry do not pass.
std::string checksum_of(const fs::path& folder, const fs::path& entry) {
    std::vector<std::string> parts = {entry.filename()};
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        if (file.filename() == kChecksum) continue;
        const bool is_program = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
        parts.insert(parts.end(), {file.filename(), is_program ? "program" : "", sha256_of_file(file)});
    }
    return fmt::format("{}\n{}\n", kEntryFormat, fingerprint(parts));
}

bool is_whole(const fs::path& entry) {
    try {
        return fs::exists(entry) && read_file(entry / kChecksum) == checksum_of(entry, entry);
    } catch (const std::exception&) {
        return false;
    }
}

void prune_if_due() {
    const fs::path mark = store() / "pruned";
    std::error_code never_pruned;
    const auto last = fs::last_write_time(mark, never_pruned);
    if (!never_pruned && fs::file_time_type::clock::now() - last < kPruneEvery) return;
    write_file(mark, "");
    prune_cache();
}

}  // namespace

fs::path cache_folder() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return fs::path(value != nullptr ? value : "");
    };
    if (const fs::path chosen = variable("CUGRADE_CACHE"); !chosen.empty()) return fs::absolute(chosen);
    if (const fs::path caches = variable("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "cugrade";
    const fs::path home = variable("HOME");
    if (home.is_absolute() && (::access(home.c_str(), W_OK) == 0 || ::access((home / ".cache").c_str(), W_OK) == 0)) {
        return home / ".cache/cugrade";
    }
    // Containers often run as a user who has no home.
    return support_folder() / "cache";
}

std::optional<fs::path> find_cached(std::string_view section, const std::string& key) {
    fs::path entry = entry_folder(section, key);
    if (!is_whole(entry)) return std::nullopt;
    ::utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
    return entry;
}

fs::path cached(std::string_view section, const std::string& key, const std::function<void(const fs::path&)>& fill) {
    if (const auto found = find_cached(section, key)) return *found;
    make_folder(store());
    // It holds compiled solutions and students' work.
    ::chmod(store().c_str(), S_IRWXU);
    fs::path entry = entry_folder(section, key);
    const EntryLock lock(entry);
    if (is_whole(entry)) return entry;

    const fs::path draft = fmt::format("{}.part{}", entry.string(), ::syscall(SYS_gettid));
    discard(draft);
    make_folder(draft);
    try {
        fill(draft);
        write_file(draft / kChecksum, checksum_of(draft, entry));
    } catch (...) {
        discard(draft);
        throw;
    }
    if (!is_whole(entry)) discard(entry);
    std::error_code failure;
    fs::rename(draft, entry, failure);
    discard(draft);
    if (failure && !is_whole(entry)) throw Error(fmt::format("cannot write {}: {}", entry.string(), failure.message()));
    prune_if_due();
    return entry;
}

void forget_cached(std::string_view section, const std::string& key) { discard(entry_folder(section, key)); }

void copy_to(const fs::path& file, const fs::path& destination) {
    std::error_code failure;
    fs::copy_file(file, destination, fs::copy_options::overwrite_existing, failure);
    if (failure) {
        throw Error(fmt::format("cannot copy {} to {}: {}", file.string(), destination.string(), failure.message()));
    }
}

std::string file_stamp(const fs::path& file) {
    struct stat status = {};
    if (::stat(file.c_str(), &status) != 0) return "";
    return fmt::format("{} {} {}.{}", file.string(), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

void prune_cache(const CachePolicy& policy) {
    struct Entry {
        fs::path folder;
        fs::file_time_type used;
    };
    // Other processes add and remove entries meanwhile, so any step may fail without harm.
    std::error_code ignored;
    std::vector<Entry> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(store(), ignored)) {
        const auto used = entry.last_write_time(ignored);
        if (!ignored && entry.is_directory(ignored)) entries.push_back({entry.path(), used});
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.used > b.used; });

    const auto now = fs::file_time_type::clock::now();
    uint64_t bytes = 0;
    for (const Entry& entry : entries) {
        for (const fs::directory_entry& file : fs::directory_iterator(entry.folder, ignored)) {
            const uintmax_t size = file.file_size(ignored);
            if (!ignored) bytes += size;
        }
        const auto idle = now - entry.used;
        const bool abandoned = entry.folder.has_extension();
        if (idle > policy.min_idle && (abandoned || idle > policy.max_idle || bytes > policy.max_bytes)) {
            discard(entry.folder);
        }
    }
}

}  // namespace cugrade
