// Whose each row of the gradebook is. Names are never compared: two students may share one.
#pragma once

#include "grader/instructor/marks/marks.hpp"
#include "grader/instructor/marks/worksheet.hpp"

namespace cugrade {

class GradebookRows {
public:
    // Reads policy.gradebook. Of each StudentMarks it needs only the student.
    GradebookRows(const Policy& policy, const std::vector<StudentMarks>& students);
    GradebookRows(const GradebookRows&) = delete;
    GradebookRows& operator=(const GradebookRows&) = delete;

    const Worksheet& sheet() const { return sheet_; }
    size_t count_for(const Student& student) const { return rows_.count(student.id); }
    const WorksheetRow* row_of(const Student& student) const;  // Null unless exactly one matches.
    std::string entered_in(const WorksheetRow& row) const {
        return sheet_.csv.rows[row.index].cell(sheet_.grade_column);
    }
    const std::vector<const WorksheetRow*>& unmatched() const { return unmatched_; }
    // The id of one whose work may belong to a row, but matches none; empty if there is no such student.
    const std::string& stranger() const { return stranger_; }
    // A Moodle group whose number would be taken for a student's; empty if there is none.
    const std::string& moodle_group() const { return moodle_group_; }

private:
    Worksheet sheet_;
    std::multimap<std::string, const WorksheetRow*> rows_;  // By student id.
    std::vector<const WorksheetRow*> unmatched_;
    std::string stranger_;
    std::string moodle_group_;
};

}  // namespace cugrade
