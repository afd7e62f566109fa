// The names that Canvas, Moodle and Blackboard give to what they put in a download.
#pragma once

#include "grader/intake/uploads.hpp"

namespace cugrade {

// Each gives an upload of one submitter and one part, or nothing for a name that is not of its form.
std::optional<Upload> canvas_upload(const fs::path& entry);
std::optional<Upload> moodle_upload(const fs::path& entry);

// Takes Blackboard's entries out of the list. Of each student's attempts, only the last is given.
std::vector<Upload> take_blackboard_uploads(std::vector<fs::path>& entries, const TimeZone& zone,
                                            std::vector<Notice>& notices);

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
Download download_by_names(const std::vector<EntryName>& entries);

// The ids that a download gives to a student of this name and number.
std::string canvas_student_id(std::string_view sortable_name, std::string_view number);
std::string moodle_student_id(std::string_view name, std::string_view number);

}  // namespace cugrade
