// Whose each row of the gradebook is, and whether its cell may be replaced.
#include <algorithm>
#include <cmath>

#include "grader/instructor/marks/marking.hpp"
#include "grader/instructor/submissions/group_work.hpp"
#include "grader/instructor/submissions/unicode.hpp"

namespace cugrade {
namespace {

using StudentsByIdentity = std::multimap<std::pair<std::string, std::string>, const Student*>;  // By key and value.

// The platform's own number always tells. An id may be a number of any sort, so there the student number does too.
bool is_someone_else(const Student& student, const GradebookRow& row, bool by_id) {
    return std::ranges::any_of(row.identities, [&](const auto& identity) {
        const auto& [key, value] = identity;
        const bool tells = key == row.identities.front().first || (by_id && key == "sid");
        return tells && student.identities.contains(key) && comparable(student.identities.at(key)) != comparable(value);
    });
}

// By an identity of the same sort, or else by a student's id, which may be the name of their folder.
const Student* student_in(const GradebookRow& row, const StudentsByIdentity& known) {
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

bool GradebookRow::is_excused() const { return caseless(entered) == "ex"; }

const GradebookRow* Gradebook::row_of(const Student& student) const {
    return rows_by_student.count(student.id) == 1 ? &rows[rows_by_student.find(student.id)->second] : nullptr;
}

Gradebook match_students(Gradebook gradebook, const std::vector<StudentMarks>& students) {
    StudentsByIdentity known;
    for (const StudentMarks& marked : students) {
        known.emplace(std::pair("id", comparable(marked.student.id)), &marked.student);
        for (const auto& [key, value] : marked.student.identities)
            known.emplace(std::pair(key == "roster" ? "id" : key, comparable(value)), &marked.student);
    }
    std::vector<NamesOfNumber> moodle_names;
    std::set<std::optional<double>> of_absent;  // The marks of those who handed in nothing.
    for (GradebookRow& row : gradebook.rows) {
        const Student* student = student_in(row, known);
        gradebook.column_digest = short_digest({gradebook.column_digest, row.entered});
        if ((student == nullptr || !student->submitted) && !row.is_excused())
            of_absent.insert(cell_number(row.entered, gradebook.csv.dialect));
        if (student == nullptr) continue;
        row.is_matched = true;
        gradebook.rows_by_student.emplace(student->id, &row - gradebook.rows.data());
        if (student->identities.contains("moodle") && student->submitted && !student->is_moodle_group_work)
            moodle_names.push_back({student->name, row.name});
    }
    gradebook.enters_zeros = !gradebook.is_moodle && of_absent.contains(0) && !of_absent.contains(std::nullopt);
    gradebook.moodle_group = moodle_group_among(moodle_names);
    for (const StudentMarks& marked : students) {
        // The platform's own number would tell that the work belongs to none of the rows.
        const bool has_number = marked.student.identities.contains(gradebook.is_moodle ? "moodle" : "canvas");
        if (marked.student.submitted && !has_number && !gradebook.rows_by_student.contains(marked.student.id))
            gradebook.unmatched_student = marked.student.id;
    }
    return gradebook;
}

void check_gradebook_cell(StudentMarking& marking, const Gradebook& gradebook, double share) {
    std::set<double>& known = marking.past.gradebook_shares;
    const GradebookRow* row = gradebook.moodle_group.empty() ? gradebook.row_of(marking.student) : nullptr;
    if (row == nullptr) {
        if (!marking.marked.is_held) known.insert(share);
        return;
    }
    const std::optional<double> entered = cell_number(row->entered, gradebook.csv.dialect);
    // Moodle gets no more than the maximum.
    const auto is_entered = [&](double one) {
        return std::abs(one * row->maximum - *entered) < 0.011 || (one > 1 && *entered == row->maximum);
    };
    // A person may type a 0 at any time, as for misconduct. So a 0 is not known again once a total has replaced it.
    std::string& column = marking.past.gradebook_column;
    const bool is_late = marking.lateness.late || marking.student.punctuality == Punctuality::Late;
    const bool is_zero_known = known.empty()
                                   ? gradebook.enters_zeros && is_late
                                   : known.contains(0) && (column.empty() || column == gradebook.column_digest);
    const bool is_known =
        entered && (is_entered(share) || (entered == 0 ? is_zero_known : std::ranges::any_of(known, is_entered)));
    if (!is_known && !row->locked && !row->entered.empty() && row->entered != "-" && !row->is_excused()) {
        const std::string doubt = "Their cell in the gradebook has " + row->entered +
                                  ", which cugrade did not give, and would get " + points_text(share * row->maximum) +
                                  ".";
        assume_of_total(marking, {"gradebook", "", doubt,
                                  "To keep that mark, set their total with the override `mark`.", "replace it"});
    }
    if (marking.marked.is_held) return;
    known.insert({share, entered ? *entered / row->maximum : share});
    column = share == 0 ? "" : gradebook.column_digest;
}

}  // namespace cugrade
