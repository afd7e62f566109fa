#include "grader/instructor/submissions/unpack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "grader/instructor/submissions/gradescope.hpp"
#include "grader/instructor/submissions/limits.hpp"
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
    ArchiveReader reader = ArchiveReader::of_file(archive);
    while (const std::optional<ArchiveEntry> entry = reader.next()) {
        PathParts parts = rooted_parts(entry->path);
        if (entry->type == EntryType::Folder || parts.empty() || parts[0] == "..") continue;
        const bool may_be_work = read_file_name(parts.back()).kind != FileKind::Other || is_in_repository(parts);
        if (!may_be_work || std::any_of(parts.begin(), parts.end(), is_litter)) continue;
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

class Unpacker {
public:
    Unpacker(const fs::path& archive, fs::path folder, bool reads_documents, Refusals& refusals)
        : depth_(wrapping_depth(archive)),
          reader_(ArchiveReader::of_file(archive)),
          folder_(std::move(folder)),
          reads_documents_(reads_documents),
          refusals_(refusals) {}

    void unpack_all() {
        while (const std::optional<ArchiveEntry> entry = reader_.next()) unpack(*entry);
    }

private:
    struct Share {
        uint64_t entries = 0;
        uint64_t bytes = 0;
        uint64_t source_bytes = 0;
        bool has_unread_source = false;
    };

    void unpack(const ArchiveEntry& entry) {
        const PathParts parts = rooted_parts(entry.path);
        if (parts.empty() || parts[0] == "__MACOSX") return;
        const auto below_owner = parts.begin() + static_cast<ptrdiff_t>(std::min(depth_ + 1, parts.size()));
        const fs::path owner = path_of({parts.begin(), std::find(parts.begin(), below_owner, "..")});
        Share& share = shares_[owner];
        if (++share.entries > kMaxEntries || share.bytes > kMaxUnpackedBytes || share.source_bytes > kMaxKeptBytes) {
            refusals_[owner] =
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
            if (is_unread || entry.type == EntryType::Folder) {
                make_folders(
                    {parts.begin(), is_unread ? below_owner : parts.end()});  // An empty folder is still a student.
                return;
            }
            check_type(entry.type);
            copy_content(parts, share);
        } catch (const Refusal& refusal) {
            const fs::path stand_in = free_place(harmless(parts));
            write_file(stand_in, "");
            refusals_[stand_in] = refusal.what();
        }
    }

    void copy_content(const PathParts& parts, Share& share) {
        uint64_t limit = is_in_repository(parts) ? kMaxArchiveBytes : reading_limit(parts.back(), reads_documents_);
        // What a student typed into the platform's form.
        if (reads_documents_ && parts.back().ends_with(".html")) limit = kMaxDocumentBytes;
        if (parts.back() == kGradescopeMetadata && parts.size() <= depth_ + 2) limit = kMaxUnpackedBytes;
        const fs::path file = free_place(parts);
        std::ofstream output(file, std::ios::binary);
        const auto write = [&](std::string_view piece) {
            share.bytes += piece.size();
            share.source_bytes += limit == kMaxSourceBytes ? piece.size() : 0;
            output << piece << std::flush;
            if (!output) throw_system_error("cannot write " + printable(file.string()));
        };
        write("");
        try {
            if (limit > 0) reader_.content_in_pieces(limit, write);
        } catch (const Refusal&) {
            fs::remove(file);
            throw;
        }
    }

    // From where a path goes wrong, the rest is one name, with the backslashes that a bundle reads as slashes.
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

    fs::path path_of(const PathParts& parts) const {
        fs::path path = folder_;
        for (const std::string& part : parts) path /= fitting_name(part);
        return path;
    }

    // Where a file has the name already, the folder gets another.
    fs::path make_folders(const PathParts& parts) const {
        fs::path path = folder_;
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
                fmt::format("{} ({}){}", wanted.stem().string(), ++copies_, wanted.extension().string()));
        return place;
    }

    size_t depth_;
    ArchiveReader reader_;
    fs::path folder_;
    bool reads_documents_;
    Refusals& refusals_;
    std::map<fs::path, Share> shares_;
    uint64_t copies_ = 0;
};

}  // namespace

void unpack_class(const fs::path& archive, const fs::path& folder, bool reads_documents, Refusals& refusals) {
    try {
        Unpacker(archive, folder, reads_documents, refusals).unpack_all();
    } catch (const Refusal& refusal) {
        throw Error(fmt::format("{} {}. Download it again, or unpack it and name the folder.",
                                printable(archive.string()), refusal.what()));
    }
}

}  // namespace cugrade
