// Reads zip, tar and 7z archives one entry at a time. It writes nothing, and any fault of the archive's is a Refusal.
#pragma once

#include <clocale>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "grader/instructor/submissions/limits.hpp"
#include "harness/base/files.hpp"

struct archive;

namespace cugrade {

enum class EntryType : uint8_t { File, Folder, Link, Special };

// These throw a Refusal: for a link or a special file, and for a size above the limit.
void check_type(EntryType type);
void check_size(uint64_t bytes, uint64_t limit);

struct ArchiveEntry {
    std::string path;  // In UTF-8, and not yet checked.
    EntryType type = EntryType::File;
    uint64_t bytes = 0;  // As the archive claims.
};

// libarchive converts names to the thread's locale, and loses those that it cannot.
class LocaleScope {
public:
    explicit LocaleScope(locale_t locale) : outer_(::uselocale(locale)) {}
    LocaleScope(const LocaleScope&) = delete;
    LocaleScope& operator=(const LocaleScope&) = delete;
    ~LocaleScope() { ::uselocale(outer_); }

private:
    locale_t outer_;
};

class ArchiveReader {
public:
    // Reads `bytes` if `file` is empty.
    explicit ArchiveReader(fs::path file, std::string bytes = {});
    ArchiveReader(const ArchiveReader&) = delete;
    ArchiveReader& operator=(const ArchiveReader&) = delete;

    std::optional<ArchiveEntry> next();
    // Of the entry that next() gave last. After a Refusal here, the other entries of a zip can still be read.
    std::string content(uint64_t max_bytes);
    void content_in_pieces(uint64_t max_bytes, const std::function<void(std::string_view)>& take);

private:
    void open();
    [[noreturn]] void refuse_as_damaged() const;

    fs::path file_;
    std::string bytes_;
    std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> utf8_locale_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    uint64_t entries_given_ = 0;
    uint64_t claimed_bytes_ = 0;
    bool is_encrypted_ = false;
    bool lost_its_place_ = false;
};

}  // namespace cugrade
