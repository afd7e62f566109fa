#include "grader/instructor/submissions/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr size_t kArchiveChunkBytes = 65536;

locale_t make_utf8_locale() {
    for (const char* name : {"C.UTF-8", "en_US.UTF-8"}) {
        if (locale_t made = ::newlocale(LC_CTYPE_MASK, name, nullptr)) return made;
    }
    throw Error("cannot read archives: this machine has neither the locale C.UTF-8 nor en_US.UTF-8.");
}

EntryType type_of_entry(archive_entry* entry) {
    if (archive_entry_hardlink(entry) != nullptr) return EntryType::Link;
    switch (archive_entry_filetype(entry)) {
        case AE_IFREG: return EntryType::File;
        case AE_IFDIR: return EntryType::Folder;
        case AE_IFLNK: return EntryType::Link;
        default: return EntryType::Special;
    }
}

}  // namespace

void check_type(EntryType type) {
    if (type == EntryType::Link) throw Refusal("is a link");
    if (type == EntryType::Special) throw Refusal("is a pipe, a device or a socket");
}

void check_size(uint64_t bytes, uint64_t limit) {
    if (bytes > limit) throw Refusal("is larger than " + byte_size(limit));
}

ArchiveReader::ArchiveReader(fs::path file, std::string bytes)
    : file_(std::move(file)),
      bytes_(std::move(bytes)),
      utf8_locale_(make_utf8_locale(), ::freelocale),
      archive_(nullptr, archive_read_free) {
    open();
}

void ArchiveReader::open() {
    const LocaleScope scope(utf8_locale_.get());
    archive_.reset(archive_read_new());
    // Not all formats: mtree reads the files that it names. A zip is read by its index, which a cut download lacks.
    for (const auto support :
         {archive_read_support_format_zip_seekable, archive_read_support_format_tar, archive_read_support_format_7zip,
          archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd})
        support(archive_.get());
    const int status = file_.empty() ? archive_read_open_memory(archive_.get(), bytes_.data(), bytes_.size())
                                     : archive_read_open_filename(archive_.get(), file_.c_str(), kArchiveChunkBytes);
    if (status != ARCHIVE_OK) throw Refusal("is damaged, cut short, or not a zip, tar or 7z archive");
}

void ArchiveReader::refuse_as_damaged() const {
    if (archive_read_has_encrypted_entries(archive_.get()) > 0) throw Refusal("is encrypted");
    const char* reason = archive_error_string(archive_.get());
    throw Refusal(reason == nullptr ? "is damaged" : fmt::format("is damaged ({})", printable(trim(reason))));
}

std::optional<ArchiveEntry> ArchiveReader::next() {
    const LocaleScope scope(utf8_locale_.get());
    const bool starts_again = std::exchange(lost_its_place_, false);
    if (starts_again) open();
    archive_entry* entry = nullptr;
    for (uint64_t to_pass = starts_again ? entries_given_ + 1 : 1; to_pass > 0; --to_pass) {
        const int status = archive_read_next_header(archive_.get(), &entry);
        if (status == ARCHIVE_EOF) return std::nullopt;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) refuse_as_damaged();
    }
    ++entries_given_;
    is_encrypted_ = archive_entry_is_encrypted(entry) != 0;
    claimed_bytes_ = std::max<int64_t>(archive_entry_size(entry), 0);

    const char* name = archive_entry_pathname(entry);
    if (name == nullptr) return ArchiveEntry{fmt::format("(entry {}, whose name is damaged)", entries_given_)};
    // A zip's names are in the code page of DOS. 850 has all the letters of the format's 437, at the same places.
    const bool is_zip = (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    const std::string path = is_zip ? decode_name(name, "CP850") : decode_name(name);
    return ArchiveEntry{path, path.ends_with('\\') ? EntryType::Folder : type_of_entry(entry), claimed_bytes_};
}

std::string ArchiveReader::content(uint64_t max_bytes) {
    std::string content;
    content_in_pieces(max_bytes, [&](std::string_view piece) { content += piece; });
    return content;
}

void ArchiveReader::content_in_pieces(uint64_t max_bytes, const std::function<void(std::string_view)>& take) {
    if (is_encrypted_) throw Refusal("is encrypted");
    check_size(claimed_bytes_, max_bytes);
    std::array<char, kArchiveChunkBytes> chunk;
    for (uint64_t bytes = 0;;) {
        const la_ssize_t size = archive_read_data(archive_.get(), chunk.data(), chunk.size());
        if (size == 0) return;
        lost_its_place_ = size < 0 || bytes + size > claimed_bytes_;
        if (size < 0) refuse_as_damaged();
        if (lost_its_place_) throw Refusal("is larger than its archive says");
        bytes += size;
        take({chunk.data(), static_cast<size_t>(size)});
    }
}

}  // namespace cugrade
