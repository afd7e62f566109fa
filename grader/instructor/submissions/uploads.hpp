// Who handed in what, as the layout of SUBMISSIONS tells it.
#pragma once

#include "grader/instructor/submissions/platforms.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {

// Keeps the unpacked copy of an archive for as long as it lives.
class Uploads {
public:
    Uploads(const SubmissionSettings& settings, CanvasUsers users);

    std::vector<Upload> all;
    Refusals refusals;
    std::vector<Notice> notices;
    std::vector<std::string> loose_work;  // Sources and archives among the submissions that are no one's for sure.
    std::vector<Assumption> assumptions;  // About every student.

private:
    fs::path unpacked(const fs::path& archive);
    fs::path class_folder();
    void add_folder(const fs::path& folder, const std::string& download);
    void add(Upload upload, const std::string& download);
    void add_plain(const fs::path& entry, const std::string& download, bool files_are_students);
    void notice_unowned_refusals();

    const SubmissionSettings& settings_;
    const CanvasUsers users_;
    std::optional<ScratchFolder> scratch_;
    int archives_unpacked_ = 0;
    std::map<std::string, size_t> upload_by_id_;
};

// Makes only folders and plain files, all inside `folder`. A file that will not be read, or is refused, is left empty.
// It is an Error if the archive cannot be listed to its end, since anyone might then be lost, or if the disk is full.
void unpack_class(const fs::path& archive, const fs::path& folder, bool reads_documents, Refusals& refusals);

}  // namespace cugrade
