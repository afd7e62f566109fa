// The names that Moodle and Blackboard give to what they put in a download, and whether a folder is a download at all.
#pragma once

#include "grader/instructor/submissions/canvas.hpp"

namespace cugrade {

// An upload of one submitter and one part, or nothing for a name that is not of Moodle's form.
std::optional<Upload> moodle_upload(const fs::path& entry);

// Takes Blackboard's entries out of the list. Each upload's parts are those of the student's last attempt.
std::vector<Upload> take_blackboard_uploads(std::vector<fs::path>& entries, const TimeZone& zone);

struct EntryName {
    std::string name;
    bool is_folder = false;
};

enum class Download : uint8_t {
    No,
    OfOne,  // Or else one student's own files: anyone may call a file lab_1_4021_scan.cu, as Canvas would.
    Yes,
};

// Whether a folder or an archive with these entries at its top is a platform's.
Download download_by_names(const std::vector<EntryName>& entries, const CanvasUsers& users);

// The id that a download gives to a student of this name and number.
std::string moodle_student_id(std::string_view name, std::string_view number);

}  // namespace cugrade
