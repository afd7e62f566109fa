// Who handed in what, as the layout of SUBMISSIONS tells it.
#pragma once

#include <optional>

#include "grader/instructor/submissions/bundle.hpp"
#include "grader/instructor/submissions/platforms.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {

// Holds the unpacked copy of an archive for as long as it lives.
class Uploads {
public:
    Uploads(const IntakeSettings& settings, CanvasUsers users);

    const std::vector<Upload>& all() const { return uploads_; }
    const Refusals& refusals() const { return refusals_; }
    const std::vector<Notice>& notices() const { return notices_; }
    // The names of sources and archives that lie among the submissions, and are no one's for sure.
    const std::vector<std::string>& loose_work() const { return loose_work_; }

private:
    fs::path unpacked(const fs::path& archive);
    Download download_in(const fs::path& entry) const;
    fs::path class_folder();
    void add_folder(const fs::path& folder, int depth);
    void notice_unowned_refusals();
    void doubt_canvas_names();
    void add(Upload upload);
    void add_plain(const fs::path& entry, bool files_are_students);

    const IntakeSettings& settings_;
    const CanvasUsers users_;
    std::optional<ScratchFolder> scratch_;
    int archives_unpacked_ = 0;
    Refusals refusals_;
    std::vector<Upload> uploads_;
    std::map<std::string, size_t> upload_by_id_;
    std::vector<Notice> notices_;
    std::vector<std::string> loose_work_;
};

}  // namespace cugrade
