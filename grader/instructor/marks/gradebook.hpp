// The instructor's own Canvas gradebook or Moodle grading worksheet.
#pragma once

#include "grader/instructor/marks/marks.hpp"
#include "grader/instructor/submissions/csv.hpp"

namespace cugrade {

struct GradebookRow {
    size_t index = 0;   // Among the CSV's rows.
    std::string label;  // For messages.
    // By the keys of Student::identities, the surest first.
    std::vector<std::pair<std::string, std::string>> identities;
    double maximum = 0;
    bool locked = false;
    std::string name;     // Moodle's word for a participant, which is all that blind marking leaves, and their name.
    std::string entered;  // What this assignment's cell has.
    bool is_matched = false;

    bool is_excused() const;  // Canvas's EX.
};

struct Gradebook {
    Csv csv;
    CsvRow header;
    bool is_moodle = false;
    size_t identity_columns = 0;  // Canvas: so many come before the assignments.
    size_t grade_column = 0;
    std::optional<size_t> feedback_column;
    std::vector<GradebookRow> rows;  // One for each student that it lists.

    // match_students fills in the rest.
    std::multimap<std::string, size_t> rows_by_student;
    std::string unmatched_student;  // The id of one whose work may belong to a row, but matches none.
    std::string moodle_group;       // A group whose number would be taken for a student's.
    std::string column_digest;      // It changes with an upload, and when a person enters a mark.
    bool enters_zeros = false;      // Canvas seems to enter 0 for all work that is missing at the deadline.

    const GradebookRow* row_of(const Student& student) const;  // Null unless exactly one matches.
};

// Reads policy.gradebook. Throws if it is neither platform's, or if it is not clear which column to fill in.
Gradebook read_gradebook(const Policy& policy);

// Names are never compared, since two students may share one.
Gradebook match_students(Gradebook gradebook, const std::vector<StudentMarks>& students);

}  // namespace cugrade
