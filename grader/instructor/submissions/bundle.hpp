// What one student or group handed in, with its archives opened. Only source files and documents are read. They stay in
// memory, so that no name of a student's choosing is ever written to.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "grader/instructor/submissions/archive.hpp"
#include "grader/instructor/submissions/file_kinds.hpp"

namespace cugrade {

struct Place {
    std::string path;    // As the student had it, with an archive as a folder: "lab.zip/vector-add.cu".
    std::string origin;  // As the instructor finds it.
    size_t upload = 0;   // The members of a group may each have uploaded something.

    Place inside(const std::string& name) const;
};

struct Item {
    Place place;
    FileKind kind = FileKind::Other;
    std::string bytes;         // Of a source file, a header or a document.
    std::string refusal;       // "is a link"
    bool is_typed_in = false;  // Into the platform's form, as a text or an address.
    bool is_read = false;      // Of a document.
};

// By the path of the empty file that stands for each.
using Refusals = std::map<fs::path, std::string>;

// Sorted. Throws a Refusal if the folder cannot be listed.
std::vector<fs::path> entries_in(const fs::path& folder);
std::string read_or_refuse(const fs::path& file, uint64_t max_bytes);
// Of the entry itself, never of what a link leads to.
EntryType type_on_disk(const fs::path& path);
// The most that is read of such a file; 0 for none.
uint64_t reading_limit(std::string_view path, bool reads_documents);
// Whether it lies in a folder that is never read, or is hidden itself. Of a build folder, only the sources and headers
// near its top are read.
bool is_unread_path(const std::vector<std::string>& parts);

bool could_hide_source(const std::vector<std::string>& unread_path);

class Bundle {
public:
    Bundle(const Refusals& earlier, bool reads_documents) : earlier_(earlier), reads_documents_(reads_documents) {}

    const std::vector<Item>& items() const { return items_; }
    bool reads_documents() const { return reads_documents_; }
    // The origin of an archive that holds a repository with several branches; empty if there is none.
    std::string repository_with_branches() const;
    // The origin of something hidden, or deep in a build folder, that could be or hold a source file; empty if none.
    const std::string& unread_origin() const { return unread_origin_; }

    // A file, an archive or a folder.
    void add_from_disk(const fs::path& path, const Place& place);
    // An entry of an archive or a commit at `container`. `read` is given a limit, and may throw a Refusal.
    void add_entry(const Place& container, const ArchiveEntry& entry, const std::function<std::string(uint64_t)>& read);
    void add_typed_in(const fs::path& file, const Place& place);
    // Takes out what was added from that folder.
    void remove_folder(const Place& place);
    // If `add` throws a Refusal, that takes the place of all that it added.
    void add_or_refuse(const Place& place, const std::function<void()>& add);

private:
    void add_folder(const fs::path& folder, const Place& place);
    void add_file(const Place& place, uint64_t bytes, const std::function<std::string(uint64_t)>& read);
    void add_other(const Place& place, uint64_t bytes, bool is_document,
                   const std::function<std::string(uint64_t)>& read);
    void add_archive(ArchiveReader& reader, uint64_t packed_bytes, const Place& place);
    bool passes_over(const std::vector<std::string>& parts, const Place& place);
    void check_totals() const;

    const Refusals& earlier_;
    bool reads_documents_;
    std::vector<Item> items_;
    std::map<std::string, int> branches_by_archive_;
    std::string unread_origin_;
    // The work done for this student, refused or not, so that a thousand bombs cost no more than one.
    uint64_t entries_ = 0;
    uint64_t unpacked_bytes_ = 0;
    uint64_t kept_bytes_ = 0;
    uint64_t document_bytes_ = 0;
    int archive_depth_ = 0;
};

}  // namespace cugrade
