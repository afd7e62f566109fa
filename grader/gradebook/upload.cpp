#include "grader/gradebook/upload.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/gradebook/feedback_page.hpp"
#include "grader/gradebook/row_matcher.hpp"
#include "grader/gradebook/worksheet.hpp"
#include "grader/gradebook/zip.hpp"
#include "grader/intake/group_work.hpp"
#include "grader/intake/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr const char* kCanvasFile = "canvas.csv";
constexpr const char* kCanvasColumnFile = "canvas-one-column.csv";
constexpr const char* kMoodleFile = "moodle.csv";
constexpr const char* kMoodleFeedbackFile = "moodle-feedback.zip";
constexpr std::string_view kOurComment = "Autograder: ";

// Moodle may take it for HTML, so it holds nothing that a user wrote.
std::string comment_for(const StudentMarks& marked, const Policy& policy) {
    if (marked.excused) return std::string(kOurComment) + "excused";
    std::vector<std::string> parts;
    for (size_t index = 0; index < marked.marks.size(); ++index) {
        const Mark& mark = marked.marks[index];
        const AssignedExercise& assigned = policy.exercises[index];
        parts.push_back(assigned.exercise.id + " " + mark.text() +
                        (mark.has_number() ? "/" + points_text(assigned.max_points) : ""));
    }
    if (marked.late_penalty > 0) parts.push_back("late -" + points_text(marked.late_penalty));
    if (marked.manual_points != 0) parts.push_back("manual points " + points_text(marked.manual_points));
    parts.push_back(fmt::format("total {}/{}", marked.total_text(), points_text(policy.max_total())));
    return std::string(kOurComment) + join(parts, ", ");
}

class Filler {
public:
    explicit Filler(ClassMarks& marks) : marks_(marks), sheet_(read_worksheet(marks.policy)) {}

    // A group whose number would be taken for a student's; empty if there is none.
    std::string moodle_group() const {
        std::vector<NamesOfNumber> names;
        for (const WorksheetRow& row : sheet_.students) {
            const StudentMarks* marked = matcher_.match(row);
            if (marked == nullptr) continue;
            const Student& student = marked->student;
            if (student.identities.contains("moodle") && student.submitted && !student.is_moodle_group_work)
                names.push_back({student.name, row.name});
        }
        return moodle_group_among(names);
    }

    // Adds the Moodle number of each student whom it finds to `participants`, by id.
    const Worksheet& fill(std::map<std::string, std::string>& participants) {
        std::multimap<const StudentMarks*, const WorksheetRow*> rows;
        for (const WorksheetRow& row : sheet_.students) {
            keep_as_text(sheet_.csv.rows[row.index]);
            if (const StudentMarks* marked = matcher_.match(row)) {
                rows.emplace(marked, &row);
            } else {
                tell("",
                     fmt::format("{} ({}) matches no submission, and is left as it was.", row.label, place_of(row)));
            }
        }
        for (const StudentMarks& marked : marks_.students) {
            if (!rows.contains(&marked) && could_be_anyones(marked.student)) stranger_ = marked.student.id;
        }
        for (const StudentMarks& marked : marks_.students) {
            if (rows.count(&marked) != 1) {
                tell(marked.student.id,
                     rows.contains(&marked)
                         ? "Several rows match them, so none was filled in."
                         : "No row matches them. A roster can give their student number, login or e-mail address.");
                continue;
            }
            const WorksheetRow& row = *rows.find(&marked)->second;
            fill_row(marked, row);
            if (sheet_.platform == Platform::Moodle) participants[marked.student.id] = row.identities.front().second;
        }
        if (sheet_.is_column_assumed) {
            tell("", fmt::format("The totals went into `{}`, its only assignment. --grade-column confirms that.",
                                 sheet_.csv.rows[sheet_.header].cell(sheet_.grade_column)));
        }
        if (!sheet_.students.empty() && !sheet_.students[0].maximum)
            tell("", "It has no `Points Possible` row, so the totals were entered without scaling.");
        return sheet_;
    }

private:
    void tell(const std::string& student, std::string message) {
        marks_.notices.push_back({"gradebook", student, "", std::move(message)});
    }

    std::string place_of(const WorksheetRow& row) const { return sheet_.csv.place(sheet_.csv.rows[row.index]); }

    // Students choose their names and write their online text. Neither platform imports those cells.
    void keep_as_text(CsvRow& row) const {
        for (size_t column = 0; column < row.cells.size(); ++column) {
            std::string& cell = row.cells[column];
            if (column != sheet_.feedback_column && trim(cell).size() > 1 && !cell_number(cell, sheet_.csv.dialect))
                cell = text_cell(cell);
        }
    }

    // The platform's own number would tell that it is none of the rows'.
    bool could_be_anyones(const Student& student) const {
        return student.submitted &&
               !student.identities.contains(sheet_.platform == Platform::Canvas ? "canvas" : "moodle");
    }

    // The instructor has excused them there, or has marked work that came by another way.
    bool stands(const std::string& entered, const StudentMarks& marked) const {
        if (marked.excused) return false;
        return caseless(entered) == "ex" || (!marked.student.submitted && marked.total == 0 &&
                                             cell_number(entered, sheet_.csv.dialect).value_or(0) != 0);
    }

    void fill_row(const StudentMarks& marked, const WorksheetRow& row) {
        const std::string& student = marked.student.id;
        if (!marked.is_complete()) return tell(student, "Their total is not complete, so their row is left as it was.");
        if (row.locked) return tell(student, "Moodle has locked their grade, so their row is left as it was.");
        if (const std::string entered = sheet_.csv.rows[row.index].cell(sheet_.grade_column); stands(entered, marked))
            return tell(student, fmt::format("Their row has {} already, which is left as it was.", entered));
        if (!marked.student.submitted && marked.total == 0 && !stranger_.empty()) {
            return tell(student, fmt::format("They get no zero while a submission that could be theirs, such as {}, "
                                             "matches no row. Match it, or remove it.",
                                             stranger_));
        }
        std::vector<std::string>& cells = sheet_.csv.rows[row.index].cells;
        cells.resize(std::max(cells.size(), sheet_.csv.rows[sheet_.header].cells.size()));
        if (sheet_.feedback_column) {
            std::string& comment = cells[*sheet_.feedback_column];
            if (trim(comment).empty() || comment.starts_with(kOurComment)) comment = comment_for(marked, marks_.policy);
        }
        if (marked.total) {
            cells[sheet_.grade_column] = number_cell(scaled(*marked.total, student, row), sheet_.csv.dialect);
        } else if (sheet_.platform == Platform::Canvas) {
            cells[sheet_.grade_column] = "EX";
        } else {
            tell(student, "A worksheet cannot excuse anyone. Tick `Excluded` for their grade in Moodle's gradebook.");
        }
    }

    double scaled(double total, const std::string& student, const WorksheetRow& row) {
        const double possible = marks_.policy.max_total();
        if (!row.maximum || possible <= 0) return total;
        if (sheet_.platform == Platform::Moodle && total > possible + 0.005) {
            tell(student, "Moodle skips a grade above the maximum, so theirs was lowered to it.");
            total = possible;
        }
        return total / possible * *row.maximum;
    }

    ClassMarks& marks_;
    Worksheet sheet_;
    const RowMatcher matcher_{marks_.students};
    std::string stranger_;  // The id of one whose work may belong to a row, but matches none.
};

// Canvas imports every column, so an old export would undo what has been marked there since.
Csv with_one_assignment(const Worksheet& sheet) {
    Csv csv = sheet.csv;
    for (CsvRow& row : csv.rows) {
        const std::string grade = row.cell(sheet.grade_column);
        row.cells.resize(sheet.identity_columns);
        row.cells.push_back(grade);
    }
    return csv;
}

// Moodle splits a name at its underscores and goes by the number, so the student's own name is left out.
std::vector<ZipEntry> moodle_feedback(const ClassMarks& marks, std::map<std::string, std::string> participants,
                                      const fs::path& folder) {
    std::vector<ZipEntry> entries;
    for (const StudentMarks& marked : marks.students) {
        const Student& student = marked.student;
        if (student.identities.contains("moodle"))
            participants.try_emplace(student.id, student.identities.at("moodle"));
        if (!student.submitted || !participants.contains(student.id) || !is_digits(participants[student.id])) continue;
        entries.push_back({fmt::format("Participant_{}_assignsubmission_file_feedback.html", participants[student.id]),
                           folder / feedback_path(student)});
    }
    return entries;
}

std::vector<fs::path> write_new_uploads(ClassMarks& marks, const fs::path& folder) {
    const Policy& policy = marks.policy;
    const fs::path upload = folder / "upload";
    std::vector<fs::path> written;
    const auto stop_since = [&](std::string message) {
        marks.notices.push_back({.kind = "gradebook", .message = std::move(message)});
        return written;
    };
    if (policy.is_narrowed()) {
        if (policy.gradebook.empty()) return written;
        return stop_since(
            "It was not filled in, since this run grades only some of the policy's exercises, and an earlier "
            "upload would be out of date. Run again without --exercise.");
    }
    std::map<std::string, std::string> participants;
    if (!policy.gradebook.empty()) {
        Filler filler(marks);
        if (const std::string group = filler.moodle_group(); !group.empty()) {
            return stop_since(fmt::format(
                "It was not filled in: `{}` is not the student whom the worksheet lists under that number, and may be "
                "a group. For group work, give the worksheet as the roster too.",
                group));
        }
        const Worksheet& sheet = filler.fill(participants);
        const bool is_canvas = sheet.platform == Platform::Canvas;
        write_file(written.emplace_back(upload / (is_canvas ? kCanvasFile : kMoodleFile)), csv_bytes(sheet.csv));
        if (is_canvas)
            write_file(written.emplace_back(upload / kCanvasColumnFile), csv_bytes(with_one_assignment(sheet)));
    }
    const auto is_in_group = [](const StudentMarks& marked) { return marked.student.is_moodle_group_work; };
    if (std::any_of(marks.students.begin(), marks.students.end(), is_in_group)) {
        return stop_since(
            "There is no zip of feedback for group work: Moodle would give each page to a whole group, and a page is "
            "one student's. They are in feedback/.");
    }
    const std::vector<ZipEntry> pages = moodle_feedback(marks, std::move(participants), folder);
    if (!pages.empty()) write_zip(written.emplace_back(upload / kMoodleFeedbackFile), pages);
    return written;
}

}  // namespace

std::vector<fs::path> write_uploads(ClassMarks& marks, const fs::path& folder) {
    const fs::path upload = folder / "upload";
    std::vector<fs::path> written = write_new_uploads(marks, folder);
    for (const char* name : {kCanvasFile, kCanvasColumnFile, kMoodleFile, kMoodleFeedbackFile}) {
        std::error_code is_absent;
        if (std::find(written.begin(), written.end(), upload / name) == written.end() &&
            !fs::equivalent(upload / name, marks.policy.gradebook, is_absent))
            fs::remove(upload / name);
    }
    return written;
}

}  // namespace cugrade
