// A download does not say that an assignment is group work. Canvas then gives a group's name with one member's number,
// and Moodle a group's name with the group's own number, which some student may have too. Only the names can tell.
#pragma once

#include <string>
#include <vector>

namespace cugrade {

struct NamesOfNumber {
    std::string on_upload;
    std::string in_list;  // Of the roster's or the gradebook's row with the upload's number. Either may be empty.
};

// One word in common is enough: people marry, lists leave out middle names, and some sites add a login.
bool could_be_one_person(const NamesOfNumber& names);

// A name on an upload that is a group's, by all signs; empty if there is none.
std::string canvas_group_among(const std::vector<NamesOfNumber>& names);
std::string moodle_group_among(const std::vector<NamesOfNumber>& names);

}  // namespace cugrade
