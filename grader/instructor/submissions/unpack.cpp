// A whole class's archive becomes a folder, so that its students can be read one at a time.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "grader/instructor/submissions/uploads.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

using PathParts = std::vector<std::string>;

// An absolute path lies in no student's folder, and so starts like one that leads out.
PathParts rooted_parts(const std::string& path) {
    PathParts parts = path_parts(path);
    if (!parts.empty() && is_absolute_path(path)) parts.insert(parts.begin(), "..");
    return parts;
}

bool is_in_repository(const PathParts& parts) {
    return std::any_of(parts.begin(), parts.end() - 1, [](const std::string& part) { return part.ends_with(".git"); });
}

// How many folders hold all the work: below them, each name is one student's at most.
size_t wrapping_depth(const fs::path& archive) {
    std::optional<PathParts> shared;
    ArchiveReader reader(archive);
    while (const std::optional<ArchiveEntry> entry = reader.next()) {
        PathParts parts = rooted_parts(entry->path);
        if (entry->type == EntryType::Folder || parts.empty() || parts[0] == "..") continue;
        const bool may_be_work = read_file_name(parts.back()).kind != FileKind::Other || is_in_repository(parts);
        if (!may_be_work || std::ranges::any_of(parts, is_junk)) continue;
        parts.pop_back();
        if (!shared) shared = parts;
        shared->erase(std::mismatch(shared->begin(), shared->end(), parts.begin(), parts.end()).first, shared->end());
    }
    return shared ? shared->size() : 0;
}

// Keeps the start, which says whose it is, and the end, which says what.
std::string fitting_name(const std::string& name) {
    constexpr size_t kLongest = 230;
    constexpr size_t kKept = 100;
    if (name.size() <= kLongest) return name;
    const auto character_at = [&](size_t place) {
        while (place > 0 && (name[place] & 0xc0) == 0x80) --place;
        return place;
    };
    return fmt::format("{}~{}~{}", name.substr(0, character_at(kKept)), sha256(name).substr(0, 8),
                       name.substr(character_at(name.size() - kKept)));
}

struct Unpacker {
    // What has been unpacked of one student's.
    struct Share {
        uint64_t entries = 0;
        uint64_t bytes = 0;
        uint64_t source_bytes = 0;
        bool has_unread_source = false;
    };

    size_t depth;
    ArchiveReader reader;
    fs::path folder;
    bool reads_documents;
    Refusals& refusals;
    std::map<fs::path, Share> shares;
    uint64_t copies = 0;

    void unpack(const ArchiveEntry& entry) {
        const PathParts parts = rooted_parts(entry.path);
        if (parts.empty() || parts[0] == "__MACOSX") return;
        const auto below_owner = parts.begin() + static_cast<ptrdiff_t>(std::min(depth + 1, parts.size()));
        fs::path owner = folder;
        for (auto part = parts.begin(); part != below_owner && *part != ".."; ++part) owner /= fitting_name(*part);
        Share& share = shares[owner];
        if (++share.entries > kMaxEntries || share.bytes > kMaxUnpackedBytes || share.source_bytes > kMaxKeptBytes) {
            refusals[owner] =
                fmt::format("holds more than {}, {} of source files or {} in all", count_of(kMaxEntries, "file"),
                            byte_size(kMaxKeptBytes), byte_size(kMaxUnpackedBytes));
            return;
        }
        try {
            check_path(entry.path);
            const bool is_unread =
                below_owner != parts.end() && !is_in_repository(parts) && is_unread_path({below_owner, parts.end()});
            // Its name is kept, so that a student who has no other source file gets no zero in silence.
            if (is_unread && entry.type == EntryType::File && could_hide_source({below_owner, parts.end()}) &&
                !std::exchange(share.has_unread_source, true))
                return write_file(free_place(parts), "");
            if (is_unread || entry.type == EntryType::Folder)  // An empty folder is still a student.
                make_folders({parts.begin(), is_unread ? below_owner : parts.end()});
            else
                copy_content(entry, parts, share);
        } catch (const Refusal& refusal) {
            const fs::path stand_in = free_place(harmless(parts));
            write_file(stand_in, "");
            refusals[stand_in] = refusal.what();
        }
    }

    void copy_content(const ArchiveEntry& entry, const PathParts& parts, Share& share) {
        check_type(entry.type);
        const FileName name = read_file_name(parts.back());
        uint64_t limit = is_in_repository(parts) ? kMaxArchiveBytes : reading_limit(name, entry.bytes, reads_documents);
        if (parts.back() == kGradescopeMetadata && parts.size() <= depth + 2) limit = kMaxUnpackedBytes;
        const fs::path file = free_place(parts);
        std::ofstream output(file, std::ios::binary);
        const auto write = [&](std::string_view piece) {
            share.bytes += piece.size();
            share.source_bytes += name.is_code() ? piece.size() : 0;
            output << piece << std::flush;
            if (!output) throw_system_error("cannot write " + printable(file.string()));
        };
        write("");
        try {
            if (limit > 0) reader.content_in_pieces(limit, write);
        } catch (const Refusal&) {
            fs::remove(file);
            throw;
        }
    }

    // From where a path goes wrong, the rest is one name, with the backslashes that SubmittedFiles reads as slashes.
    static PathParts harmless(PathParts parts) {
        size_t sound = 0;
        for (size_t bytes = 0; sound + 1 < parts.size() && sound < kMaxFolderDepth && parts[sound] != ".."; ++sound) {
            bytes += parts[sound].size();
            if (bytes > kMaxPathBytes) break;
        }
        const std::string rest = join({parts.begin() + static_cast<ptrdiff_t>(sound), parts.end()}, "\\");
        parts.resize(sound);
        parts.push_back(rest == ".." ? "..\\" : rest);
        return parts;
    }

    // Where a file has the name already, the folder gets another.
    fs::path make_folders(const PathParts& parts) const {
        fs::path path = folder;
        for (const std::string& part : parts) {
            path /= fitting_name(part);
            while (fs::is_regular_file(path)) path.replace_filename(fitting_name(path.filename().string() + "+"));
            std::error_code error;
            fs::create_directory(path, error);
            if (error) throw Error(fmt::format("cannot make {}: {}", printable(path.string()), error.message()));
        }
        return path;
    }

    // An archive can hold one name twice. The second is kept as a copy, for the choice between them to be seen.
    fs::path free_place(const PathParts& parts) {
        const fs::path wanted = make_folders({parts.begin(), parts.end() - 1}) / fitting_name(parts.back());
        fs::path place = wanted;
        while (fs::exists(place))
            place.replace_filename(
                fmt::format("{} ({}){}", wanted.stem().string(), ++copies, wanted.extension().string()));
        return place;
    }
};

}  // namespace

void unpack_class(const fs::path& archive, const fs::path& folder, bool reads_documents, Refusals& refusals) {
    try {
        Unpacker unpacker{wrapping_depth(archive), ArchiveReader(archive), folder, reads_documents, refusals};
        while (const std::optional<ArchiveEntry> entry = unpacker.reader.next()) unpacker.unpack(*entry);
    } catch (const Refusal& refusal) {
        throw Error(fmt::format("{} {}. Download it again, or unpack it and name the folder.",
                                printable(archive.string()), refusal.what()));
    }
}

}  // namespace cugrade
