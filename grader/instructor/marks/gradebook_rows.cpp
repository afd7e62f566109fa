#include "grader/instructor/marks/gradebook_rows.hpp"

#include <algorithm>

#include "grader/instructor/submissions/group_work.hpp"
#include "grader/instructor/submissions/unicode.hpp"

namespace cugrade {
namespace {

using StudentsByIdentity = std::multimap<std::pair<std::string, std::string>, const Student*>;  // By sort and value.

// The platform's own number always tells. An id may be a number of any sort, so there the student number does too.
bool is_someone_else(const Student& student, const WorksheetRow& row, bool by_id) {
    return std::any_of(row.identities.begin(), row.identities.end(), [&](const auto& identity) {
        const auto& [key, value] = identity;
        const bool tells = key == row.identities.front().first || (by_id && key == "sid");
        return tells && student.identities.contains(key) && comparable(student.identities.at(key)) != comparable(value);
    });
}

// By an identity of the same sort, or else by a student's id, which may be the name of their folder.
const Student* student_in(const WorksheetRow& row, const StudentsByIdentity& known) {
    for (const bool by_id : {false, true}) {
        for (const auto& [key, value] : row.identities) {
            const auto [first, last] = known.equal_range({by_id ? "id" : key, comparable(value)});
            if (first == last || first->second != std::prev(last)->second) continue;
            if (!is_someone_else(*first->second, row, by_id)) return first->second;
        }
    }
    return nullptr;
}

}  // namespace

GradebookRows::GradebookRows(const Policy& policy, const std::vector<StudentMarks>& students)
    : sheet_(read_worksheet(policy)) {
    StudentsByIdentity known;
    for (const StudentMarks& marked : students) {
        known.emplace(std::pair("id", comparable(marked.student.id)), &marked.student);
        for (const auto& [key, value] : marked.student.identities)
            known.emplace(std::pair(key == "roster" ? "id" : key, comparable(value)), &marked.student);
    }
    std::vector<NamesOfNumber> moodle_names;
    for (const WorksheetRow& row : sheet_.students) {
        const Student* student = student_in(row, known);
        if (student == nullptr) {
            unmatched_.push_back(&row);
            continue;
        }
        rows_.emplace(student->id, &row);
        if (student->identities.contains("moodle") && student->submitted && !student->is_moodle_group_work)
            moodle_names.push_back({student->name, row.name});
    }
    moodle_group_ = moodle_group_among(moodle_names);
    for (const StudentMarks& marked : students) {
        // The platform's own number would tell that it is none of the rows'.
        const bool has_number =
            marked.student.identities.contains(sheet_.platform == Platform::Canvas ? "canvas" : "moodle");
        if (marked.student.submitted && !has_number && count_for(marked.student) == 0) stranger_ = marked.student.id;
    }
}

const WorksheetRow* GradebookRows::row_of(const Student& student) const {
    return count_for(student) == 1 ? rows_.find(student.id)->second : nullptr;
}

}  // namespace cugrade
