#include "grader/instructor/marks/upload.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/marks/feedback_page.hpp"
#include "grader/instructor/marks/gradebook_rows.hpp"
#include "grader/instructor/marks/worksheet.hpp"
#include "grader/instructor/marks/zip.hpp"

#include "grader/instructor/submissions/unicode.hpp"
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
        const MarkedPart part = policy.part(index);
        const std::string name = index < policy.exercises.size() ? part.id : join(bare_words(part.id), "-");
        parts.push_back(name + " " + mark.text() + (mark.has_number() ? "/" + points_text(part.max_points) : ""));
    }
    if (marked.late_penalty > 0) parts.push_back("late -" + points_text(marked.late_penalty));
    if (marked.manual_points != 0) parts.push_back("manual points " + points_text(marked.manual_points));
    parts.push_back(fmt::format("total {}/{}", marked.total_text(), points_text(policy.max_total())));
    return std::string(kOurComment) + join(parts, ", ");
}

// The upload has only the rows and the column that cugrade fills in. A platform imports every cell, so any other would
// undo what has been entered there since the export.
class Filler {
public:
    Filler(ClassMarks& marks, const GradebookRows& rows) : marks_(marks), rows_(rows), sheet_(rows.sheet()) {}

    // Adds the Moodle number of each student whom it finds to `participants`, by id.
    Csv fill(std::map<std::string, std::string>& participants) {
        for (const WorksheetRow* row : rows_.unmatched())
            tell("", fmt::format("{} ({}) matches no submission, and is left out.", row->label,
                                 sheet_.csv.place(sheet_.csv.rows[row->index])));
        std::map<size_t, CsvRow> filled;
        for (const StudentMarks& marked : marks_.students) {
            const WorksheetRow* row = rows_.row_of(marked.student);
            if (row != nullptr && sheet_.platform == Platform::Moodle)
                participants[marked.student.id] = row->identities.front().second;
            if (!marked.is_complete()) continue;
            if (const std::string obstacle = obstacle_to(marked, row); !obstacle.empty())
                tell(marked.student.id, obstacle);
            else
                filled[row->index] = filled_row(marked, *row);
        }
        Csv csv = sheet_.csv;
        csv.rows.resize(sheet_.students.empty() ? csv.rows.size() : sheet_.students[0].index);
        for (auto& [index, row] : filled) csv.rows.push_back(std::move(row));
        if (sheet_.platform == Platform::Moodle) return csv;
        for (CsvRow& row : csv.rows) {
            const std::string grade = row.cell(sheet_.grade_column);
            row.cells.resize(sheet_.identity_columns);
            row.cells.push_back(grade);
        }
        return csv;
    }

private:
    void tell(const std::string& student, std::string message) {
        marks_.notices.push_back({"gradebook", student, "", std::move(message)});
    }

    std::string obstacle_to(const StudentMarks& marked, const WorksheetRow* row) const {
        if (rows_.count_for(marked.student) > 1) return "Several rows match them, so none was filled in.";
        if (row == nullptr)
            return "No row matches them. A roster can give their student number, login or e-mail address.";
        if (row->locked) return "Moodle has locked their grade, so their row is left out.";
        if (!marked.excused && caseless(rows_.entered_in(*row)) == "ex")
            return "Their row has EX already, and is left out.";
        return "";
    }

    CsvRow filled_row(const StudentMarks& marked, const WorksheetRow& listed) {
        CsvRow row = sheet_.csv.rows[listed.index];
        std::vector<std::string>& cells = row.cells;
        cells.resize(std::max(cells.size(), sheet_.csv.rows[sheet_.header].cells.size()));
        // Students choose their names and write their online text. Neither platform imports those cells.
        for (size_t column = 0; column < cells.size(); ++column) {
            if (column != sheet_.feedback_column && trim(cells[column]).size() > 1 &&
                !cell_number(cells[column], sheet_.csv.dialect))
                cells[column] = text_cell(cells[column]);
        }
        if (sheet_.feedback_column) {
            std::string& comment = cells[*sheet_.feedback_column];
            if (trim(comment).empty() || comment.starts_with(kOurComment)) comment = comment_for(marked, marks_.policy);
        }
        if (marked.total) {
            cells[sheet_.grade_column] =
                number_cell(scaled(*marked.total, marked.student.id, listed), sheet_.csv.dialect);
        } else if (sheet_.platform == Platform::Canvas) {
            cells[sheet_.grade_column] = "EX";
        } else {
            tell(marked.student.id,
                 "A worksheet cannot excuse anyone. Tick `Excluded` for their grade in Moodle's gradebook.");
        }
        return row;
    }

    double scaled(double total, const std::string& student, const WorksheetRow& row) {
        const double possible = marks_.policy.max_total();
        if (possible <= 0) return total;
        if (sheet_.platform == Platform::Moodle && total > possible + 0.005) {
            tell(student, "Moodle skips a grade above the maximum, so theirs was lowered to it.");
            total = possible;
        }
        return total / possible * row.maximum;
    }

    ClassMarks& marks_;
    const GradebookRows& rows_;
    const Worksheet& sheet_;
};

// Moodle splits a name at its underscores and goes by the number, so the student's own name is left out.
std::vector<ZipEntry> moodle_feedback(const ClassMarks& marks, std::map<std::string, std::string> participants,
                                      const fs::path& folder) {
    std::vector<ZipEntry> entries;
    for (const StudentMarks& marked : marks.students) {
        const Student& student = marked.student;
        if (student.identities.contains("moodle"))
            participants.try_emplace(student.id, student.identities.at("moodle"));
        if (!student.submitted || !marked.is_complete() || !participants.contains(student.id) ||
            !is_digits(participants[student.id]))
            continue;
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
        const GradebookRows rows(policy, marks.students);
        if (const std::string& group = rows.moodle_group(); !group.empty()) {
            return stop_since(fmt::format(
                "It was not filled in: `{}` is not the student whom the worksheet lists under that number, and may be "
                "a group. For group work, give the worksheet as the roster too.",
                group));
        }
        const std::string bytes = csv_bytes(Filler(marks, rows).fill(participants));
        const bool is_canvas = rows.sheet().platform == Platform::Canvas;
        write_file(written.emplace_back(upload / (is_canvas ? kCanvasFile : kMoodleFile)), bytes);
        if (is_canvas) write_file(written.emplace_back(upload / kCanvasColumnFile), bytes);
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
