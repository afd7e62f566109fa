// The names that Canvas gives to what it puts in a download.
#pragma once

#include "grader/instructor/submissions/roster.hpp"
#include "grader/instructor/submissions/upload.hpp"

namespace cugrade {

// The students whom the roster or the gradebook lists with Canvas's number. Where a file's name can be split in two
// ways, they tell which is right.
class CanvasUsers {
public:
    void add(const std::vector<RosterRow>& rows);
    bool has_number(const std::string& number) const;
    // Whether the name on an upload is that of the user with its number, or of their group.
    bool confirms(const Student& submitter) const;

private:
    std::multimap<std::string, std::string> names_by_number_;
};

// An upload of one submitter and one part, or nothing for a name that is not of Canvas's form.
std::optional<Upload> canvas_upload(const fs::path& entry, const CanvasUsers& users);

// Whether it could be the number of a lab or a team, as in lab_1_4021_a.zip. Canvas's own are longer.
bool is_short_number(const std::string& number);

// The id that a download gives to a student of this name and number.
std::string canvas_student_id(std::string_view sortable_name, std::string_view number);

}  // namespace cugrade
