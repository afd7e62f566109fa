#include "grader/instructor/marks/zip.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "harness/base/error.hpp"

namespace cugrade {
namespace {

void write_draft(const fs::path& draft, const fs::path& file, const std::vector<ZipEntry>& entries) {
    const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(), archive_write_free);
    const auto check = [&](la_ssize_t status) {
        if (status >= 0) return;
        errno = archive_errno(zip.get());
        if (errno > 0) throw_system_error("cannot write " + file.string());
        const char* reason = archive_error_string(zip.get());
        throw Error(fmt::format("cannot write {}: {}", file.string(), reason ? reason : "libarchive failed"));
    };
    check(archive_write_set_format_zip(zip.get()));
    check(archive_write_set_bytes_in_last_block(zip.get(), 1));
    check(archive_write_open_filename(zip.get(), draft.c_str()));
    for (const ZipEntry& entry : entries) {
        const std::string content = read_file(entry.file);
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(),
                                                                                   archive_entry_free);
        archive_entry_set_pathname(header.get(), entry.name.c_str());
        archive_entry_set_mode(header.get(), AE_IFREG | (entry.executable ? 0755 : 0644));
        archive_entry_set_size(header.get(), static_cast<la_int64_t>(content.size()));
        check(archive_write_header(zip.get(), header.get()));
        check(archive_write_data(zip.get(), content.data(), content.size()));
    }
    check(archive_write_close(zip.get()));
}

}  // namespace

void write_zip(const fs::path& file, const std::vector<ZipEntry>& entries) {
    const fs::path draft = fmt::format("{}.part{}", file.string(), ::getpid());
    std::error_code failure;
    fs::create_directories(file.parent_path(), failure);  // If it fails, that shows when opening.
    try {
        write_draft(draft, file, entries);
        fs::rename(draft, file, failure);
        if (failure) throw Error(fmt::format("cannot write {}: {}", file.string(), failure.message()));
    } catch (const Error&) {
        fs::remove(draft, failure);
        throw;
    }
}

}  // namespace cugrade
