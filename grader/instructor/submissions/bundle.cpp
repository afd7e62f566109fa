#include "grader/instructor/submissions/bundle.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/submissions/limits.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr int kBuildFoldersRead = 2;  // build/include/config.h

uint64_t size_or_refuse(const fs::path& file) {
    std::error_code error;
    const uint64_t bytes = fs::file_size(file, error);
    if (error) throw Refusal(fmt::format("cannot be read ({})", error.message()));
    return bytes;
}

}  // namespace

std::string read_or_refuse(const fs::path& file, uint64_t max_bytes) {
    check_size(size_or_refuse(file), max_bytes);
    try {
        return read_file(file);
    } catch (const Error& error) {
        const std::string_view text = error.what();
        throw Refusal(fmt::format("cannot be read ({})", text.substr(text.rfind(": ") + 2)));
    }
}

Place Place::inside(const std::string& name) const {
    const auto below = [&](const std::string& folder) { return folder.empty() ? name : folder + "/" + name; };
    return {below(path), below(origin), upload};
}

std::vector<fs::path> entries_in(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        entries.push_back(entry->path());
    if (error) throw Refusal(fmt::format("cannot be read ({})", error.message()));
    std::sort(entries.begin(), entries.end());
    return entries;
}

EntryType type_on_disk(const fs::path& path) {
    std::error_code shows_when_reading;
    const fs::file_status status = fs::symlink_status(path, shows_when_reading);
    if (fs::is_symlink(status)) return EntryType::Link;
    if (fs::is_directory(status)) return EntryType::Folder;
    return fs::is_other(status) ? EntryType::Special : EntryType::File;
}

uint64_t reading_limit(std::string_view path, bool reads_documents) {
    const FileKind kind = read_file_name(path).kind;
    if (kind == FileKind::Other) return reads_documents && is_document_name(path) ? kMaxDocumentBytes : 0;
    return kind == FileKind::Archive ? kMaxArchiveBytes : kMaxSourceBytes;
}

bool is_unread_path(const std::vector<std::string>& parts) {
    if (parts.empty() || parts.back().starts_with('.') || is_litter(parts.back())) return true;
    const auto name = parts.end() - 1;
    const auto build = std::find_if(parts.begin(), name, is_build_folder);
    const FileKind kind = read_file_name(*name).kind;
    const bool is_built =
        build != name && (name - build > kBuildFoldersRead || (kind != FileKind::Source && kind != FileKind::Header));
    return is_built || std::any_of(parts.begin(), name, is_unread_folder);
}

bool could_hide_source(const std::vector<std::string>& unread_path) {
    return !unread_path.empty() && read_file_name(unread_path.back()).kind == FileKind::Source &&
           std::none_of(unread_path.begin(), unread_path.end(), is_litter);
}

bool Bundle::passes_over(const std::vector<std::string>& parts, const Place& place) {
    if (!is_unread_path(parts)) return false;
    if (unread_origin_.empty() && could_hide_source(parts)) unread_origin_ = place.origin;
    return true;
}

std::string Bundle::repository_with_branches() const {
    for (const auto& [origin, branches] : branches_by_archive_) {
        if (branches > 1) return origin;
    }
    return "";
}

void Bundle::add_typed_in(const fs::path& file, const Place& place) {
    add_other(place, 0, true, [&](uint64_t max_bytes) { return read_or_refuse(file, max_bytes); });
    items_.back().is_typed_in = true;
}

void Bundle::remove_folder(const Place& place) {
    std::erase_if(items_, [&](const Item& item) {
        return item.place.upload == place.upload && (item.place.origin + "/").starts_with(place.origin + "/");
    });
}

void Bundle::add_or_refuse(const Place& place, const std::function<void()>& add) {
    const size_t count = items_.size();
    const uint64_t kept_bytes = kept_bytes_;
    const int depth = archive_depth_;
    try {
        add();
    } catch (const Refusal& refusal) {
        items_.resize(count);
        kept_bytes_ = kept_bytes;
        items_.push_back({.place = place, .kind = read_file_name(place.path).kind, .refusal = refusal.what()});
    }
    archive_depth_ = depth;
}

void Bundle::check_totals() const {
    if (entries_ > kMaxEntries) throw Refusal("takes the upload past " + count_of(kMaxEntries, "file"));
    if (unpacked_bytes_ > kMaxUnpackedBytes)
        throw Refusal(fmt::format("takes the upload past {}, unpacked", byte_size(kMaxUnpackedBytes)));
    if (kept_bytes_ > kMaxKeptBytes)
        throw Refusal(fmt::format("takes the upload past {} of source files", byte_size(kMaxKeptBytes)));
}

void Bundle::add_from_disk(const fs::path& path, const Place& place) {
    add_or_refuse(place, [&] {
        if (const auto refused = earlier_.find(path); refused != earlier_.end()) throw Refusal(refused->second);
        const EntryType type = type_on_disk(path);
        check_type(type);
        if (type == EntryType::Folder) return add_folder(path, place);
        const uint64_t bytes = size_or_refuse(path);
        if (read_file_name(place.path).kind != FileKind::Archive)
            return add_file(place, bytes, [&](uint64_t max_bytes) { return read_or_refuse(path, max_bytes); });
        check_size(bytes, kMaxArchiveBytes);
        ArchiveReader reader = ArchiveReader::of_file(path);
        add_archive(reader, bytes, place);
    });
}

void Bundle::add_folder(const fs::path& folder, const Place& place) {
    if (path_parts(place.path).size() > kMaxFolderDepth)
        throw Refusal(fmt::format("lies more than {} folders deep", kMaxFolderDepth));
    for (const fs::path& entry : entries_in(folder)) {
        // An archive from Windows, unpacked here, can leave backslashes in one name.
        const Place inner = place.inside(join(path_parts(readable_name(entry.filename().string())), "/"));
        std::vector<std::string> parts = path_parts(inner.path);
        // A folder is read if a source file in it would be.
        if (type_on_disk(entry) != EntryType::File && read_file_name(inner.path).kind == FileKind::Other)
            parts.emplace_back("kernel.cu");
        if (!earlier_.contains(entry) && passes_over(parts, inner)) continue;
        ++entries_;
        add_from_disk(entry, inner);
        check_totals();
    }
}

void Bundle::add_entry(const Place& container, const ArchiveEntry& entry,
                       const std::function<std::string(uint64_t)>& read) {
    ++entries_;
    const std::string path = readable_name(entry.path.substr(0, kMaxPathBytes + 1));
    add_or_refuse(container.inside(path), [&] {
        check_path(path);
        const std::vector<std::string> parts = path_parts(path);
        if (entry.type == EntryType::File && contains("/" + join(parts, "/"), "/.git/refs/heads/"))
            ++branches_by_archive_[container.origin];
        if (entry.type == EntryType::Folder || passes_over(parts, container.inside(path))) return;
        check_type(entry.type);
        add_file(container.inside(join(parts, "/")), entry.bytes, read);
    });
    check_totals();
}

void Bundle::add_file(const Place& place, uint64_t bytes, const std::function<std::string(uint64_t)>& read) {
    const FileKind kind = read_file_name(place.path).kind;
    if (kind == FileKind::Other) return add_other(place, bytes, is_document_name(place.path), read);
    check_size(bytes, reading_limit(place.path, false));
    if (kind == FileKind::Archive) {
        ArchiveReader reader = ArchiveReader::of_bytes(read(kMaxArchiveBytes));
        return add_archive(reader, bytes, place);
    }
    items_.push_back({place, kind, read(kMaxSourceBytes)});
    kept_bytes_ += items_.back().bytes.size();
}

// A document that cannot be read is still listed, and costs the student's code nothing.
void Bundle::add_other(const Place& place, uint64_t bytes, bool is_document,
                       const std::function<std::string(uint64_t)>& read) {
    Item& item = items_.emplace_back(Item{place});
    if (!is_document || !reads_documents_ || bytes > kMaxDocumentBytes || document_bytes_ > kMaxDocumentBytes) return;
    try {
        item.bytes = read(kMaxDocumentBytes);
    } catch (const Refusal&) {
        return;
    }
    item.is_read = true;
    document_bytes_ += item.bytes.size();
}

void Bundle::add_archive(ArchiveReader& reader, uint64_t packed_bytes, const Place& place) {
    if (++archive_depth_ > kMaxArchiveDepth)
        throw Refusal(fmt::format("lies inside {} other archives", kMaxArchiveDepth));
    check_totals();
    const uint64_t limit = std::clamp(packed_bytes * kMaxPackingRatio, kMaxKeptBytes, kMaxUnpackedBytes);
    uint64_t bytes = 0;
    while (const std::optional<ArchiveEntry> entry = reader.next()) {
        if (entry->bytes > limit - bytes)
            throw Refusal(fmt::format("unpacks from {} to more than {}", byte_size(packed_bytes), byte_size(limit)));
        bytes += entry->bytes;
        unpacked_bytes_ += entry->bytes;
        add_entry(place, *entry, [&](uint64_t max_bytes) { return reader.content(max_bytes); });
    }
}

}  // namespace cugrade
