// Who handed in what, as the layout of SUBMISSIONS tells it.
#pragma once

#include <optional>

#include "grader/intake/bundle.hpp"
#include "grader/intake/intake.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {

struct UploadPart {
    fs::path on_disk;
    std::string name;  // The student's own name for it; empty for the folder that holds their files.
    bool is_typed_in = false;
    bool is_superseded = false;  // Of an earlier attempt. It is never graded, but keeps its exercise from a zero.
};

struct Upload {
    std::vector<Student> submitters;  // Only Gradescope names several.
    std::vector<UploadPart> parts;
    bool is_from_platform = false;  // Its files count as they are, even if a repository is among them.
};

// Holds the unpacked copy of an archive for as long as it lives.
class Uploads {
public:
    explicit Uploads(const IntakeSettings& settings);

    const std::vector<Upload>& all() const { return uploads_; }
    const Refusals& refusals() const { return refusals_; }
    const std::vector<Notice>& notices() const { return notices_; }
    // The names of sources and archives that lie among the submissions, and are no one's for sure.
    const std::vector<std::string>& loose_work() const { return loose_work_; }

private:
    fs::path unpacked(const fs::path& archive);
    fs::path class_folder(const IntakeSettings& settings);
    void notice_unowned_refusals();
    void notice_merged_archives();
    void add(Upload upload);
    void add_plain(const fs::path& entry, bool files_are_students, bool is_in_download);

    std::optional<ScratchFolder> scratch_;
    int archives_unpacked_ = 0;
    Refusals refusals_;
    std::vector<Upload> uploads_;
    std::map<std::string, size_t> upload_by_id_;
    std::vector<Notice> notices_;
    std::vector<std::string> loose_work_;
};

}  // namespace cugrade
