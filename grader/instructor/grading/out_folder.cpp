#include "grader/instructor/grading/out_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "grader/console/terminal.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

// Closing a folder such as /tmp or /home would lock others out of their own files.
bool holds_others_files(const fs::path& folder) {
    std::error_code unreadable;
    const fs::directory_iterator entries(folder, unreadable);
    return (fs::status(folder).permissions() & fs::perms::sticky_bit) != fs::perms::none ||
           fs::equivalent(folder, "/") || std::any_of(fs::begin(entries), fs::end(entries), [](const fs::path& entry) {
               struct stat status {};
               return ::lstat(entry.c_str(), &status) == 0 && status.st_uid != ::geteuid();
           });
}

// Marks, students' files and the seed are not for the machine's other users.
void make_private_folder(const OutFolder& out) {
    constexpr fs::perms kOfOthers = fs::perms::group_all | fs::perms::others_all;
    std::error_code failure;
    fs::create_directories(out.root, failure);
    if (failure) throw Error(fmt::format("cannot make the folder {}: {}", out.root.string(), failure.message()));
    if ((fs::status(out.root).permissions() & kOfOthers) != fs::perms::none) {
        if (!fs::exists(out.data()) && holds_others_files(out.root))
            throw Error(out.root.string() + " is shared with other users. Name a new folder inside it with --out.");
        fs::permissions(out.root, kOfOthers, fs::perm_options::remove, failure);
        // A file system that has no modes, such as FAT, refuses the owner too.
        struct stat status {};
        if (failure && ::stat(out.root.c_str(), &status) == 0 && status.st_uid != ::geteuid())
            throw Error(
                out.root.string() +
                " belongs to another user, so it cannot be closed to others. Name a folder of your own with --out.");
    }
    fs::create_directories(out.data(), failure);
    if (failure) throw Error(fmt::format("cannot make the folder {}: {}", out.data().string(), failure.message()));
}

// As write_file names them: grades.csv.part1234.
bool is_draft(const fs::path& file) {
    const fs::path kind = file.stem().extension();
    return file.extension().string().starts_with(".part") &&
           (kind == ".csv" || kind == ".html" || kind == ".json" || kind == ".tsv" || kind == ".runs");
}

void remove_drafts(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (is_draft(entry.path())) fs::remove(entry.path(), ignored);
    }
}

}  // namespace

Descriptor lock_out_folder(const OutFolder& out) {
    make_private_folder(out);
    const fs::path file = out.data() / "lock";
    Descriptor lock(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!lock) throw_system_error("cannot write " + file.string());
    if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK) {
            complain(fmt::format("another run is using {}. This one waits for it.", out.root.string()));
            if (TEMP_FAILURE_RETRY(::flock(lock.get(), LOCK_EX)) != 0)
                throw_system_error("cannot lock " + file.string());
        } else {
            complain(fmt::format("{} is on a file system without locks, so start no second run on it meanwhile.",
                                 out.root.string()));
        }
    }
    for (const fs::path& folder :
         {out.root, out.results(), out.root / "feedback", out.root / "upload", out.evidence(), out.published()})
        remove_drafts(folder);
    return lock;
}

}  // namespace cugrade
