#include "tests/submissions/packing.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>

#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

la_ssize_t append_to_string(archive*, void* bytes, const void* more, size_t size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), size);
    return static_cast<la_ssize_t>(size);
}

void expect_written(archive* writer, la_ssize_t status) {
    if (status < 0 && status != ARCHIVE_WARN) throw Error(std::string("cannot pack: ") + archive_error_string(writer));
}

void write_entry(archive* writer, const Packed& packed) {
    constexpr std::array kTypes = {AE_IFREG, AE_IFDIR, AE_IFLNK, AE_IFIFO};
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    const bool has_content = packed.type == EntryType::File && !packed.is_hard_link;
    archive_entry_set_pathname(entry.get(), packed.path.c_str());
    archive_entry_set_filetype(entry.get(), kTypes.at(static_cast<size_t>(packed.type)));
    archive_entry_set_perm(entry.get(), 0755);
    archive_entry_set_size(entry.get(), has_content ? static_cast<int64_t>(packed.bytes.size()) : 0);
    if (packed.type == EntryType::Link) archive_entry_set_symlink(entry.get(), packed.bytes.c_str());
    if (packed.is_hard_link) archive_entry_set_hardlink(entry.get(), packed.bytes.c_str());
    expect_written(writer, archive_write_header(writer, entry.get()));
    if (has_content) expect_written(writer, archive_write_data(writer, packed.bytes.data(), packed.bytes.size()));
}

}  // namespace

std::string pack(const std::vector<Packed>& entries, const std::string& extension, const std::string& options) {
    const bool is_legacy =
        std::any_of(entries.begin(), entries.end(), [](const Packed& one) { return !is_utf8(one.path); });
    const std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> locale(
        ::newlocale(LC_CTYPE_MASK, is_legacy ? "C" : "C.UTF-8", nullptr), ::freelocale);
    const LocaleScope scope(locale.get());
    std::string bytes;
    const std::unique_ptr<archive, int (*)(archive*)> owner(archive_write_new(), archive_write_free);
    archive* writer = owner.get();
    expect_written(writer, archive_write_set_format_filter_by_ext(writer, ("a" + extension).c_str()));
    expect_written(writer, archive_write_set_options(writer, options.c_str()));
    expect_written(writer, archive_write_set_passphrase(writer, "secret"));
    expect_written(writer, archive_write_set_bytes_in_last_block(writer, 1));
    expect_written(writer, archive_write_open(writer, &bytes, nullptr, append_to_string, nullptr));
    for (const Packed& packed : entries) write_entry(writer, packed);
    expect_written(writer, archive_write_close(writer));
    return bytes;
}

}  // namespace cugrade
