#include "grader/instructor/marks/worksheet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

[[noreturn]] void refuse_row(const Csv& csv, size_t row, std::string_view problem) {
    throw Error(printable(fmt::format("{}: {}", csv.place(csv.rows[row]), problem)));
}

// The digits that a text ends with: Moodle's "Participant 81234", in any language.
std::string last_digits(const std::string& text) { return text.substr(text.find_last_not_of("0123456789") + 1); }

void add_identity(WorksheetRow& row, std::string_view key, std::string value) {
    if (!value.empty()) row.identities.emplace_back(key, std::move(value));
}

double read_maximum(const Worksheet& sheet, size_t row, size_t column) {
    const std::string cell = sheet.csv.rows[row].cell(column);
    const std::optional<double> maximum = cell_number(cell, sheet.csv.dialect);
    if (maximum && *maximum > 0) return *maximum;
    refuse_row(sheet.csv, row,
               fmt::format("the maximum for `{}` is `{}`. Marks can be scaled only to a number of points above 0.",
                           sheet.csv.rows[sheet.header].cell(sheet.grade_column), cell));
}

// "Lab 1 (55123)" answers to that, to "Lab 1" and to "55123".
bool is_canvas_column(const std::string& title, const std::string& wanted) {
    const size_t bracket = title.ends_with(')') ? title.rfind(" (") : std::string::npos;
    if (caseless(title) == caseless(wanted)) return true;
    return bracket != std::string::npos &&
           (caseless(title.substr(0, bracket)) == caseless(wanted) || title.substr(bracket) == " (" + wanted + ")");
}

std::vector<size_t> canvas_assignments(const Worksheet& sheet, std::optional<size_t> maxima) {
    constexpr std::string_view kComputed[] = {"Current Score", "Current Points", "Current Grade",  "Final Score",
                                              "Final Points",  "Final Grade",    "Override Score", "Override Grade"};
    const CsvRow& header = sheet.csv.rows[sheet.header];
    std::vector<size_t> columns;
    for (size_t column = sheet.identity_columns; column < header.cells.size(); ++column) {
        const std::string title = header.cell(column);
        const bool is_computed = std::any_of(std::begin(kComputed), std::end(kComputed),
                                             [&](std::string_view name) { return contains(title, name); });
        if (!title.empty() && !is_computed && !(maxima && contains(sheet.csv.rows[*maxima].cell(column), "read only")))
            columns.push_back(column);
    }
    return columns;
}

// Of a gradebook's only assignment. An export that is older than this assignment has another one.
bool could_be_the_assignment(const Worksheet& sheet, size_t column, const Policy& policy) {
    if (!policy.has_title) {
        return std::all_of(sheet.students.begin(), sheet.students.end(), [&](const WorksheetRow& row) {
            const std::string entered = sheet.csv.rows[row.index].cell(column);
            return cell_number(entered, sheet.csv.dialect).value_or(0) == 0;
        });
    }
    // "Lab 1" is "Lab 1: first kernels", but not "Lab 10".
    const std::string title = sheet.csv.rows[sheet.header].cell(column);
    const std::string listed = " " + join(bare_words(title.substr(0, title.rfind(" ("))), " ") + " ";
    const std::string wanted = " " + join(bare_words(policy.title), " ") + " ";
    return contains(listed, wanted) || contains(wanted, listed);
}

size_t choose_canvas_column(const Worksheet& sheet, std::optional<size_t> maxima, const Policy& policy) {
    const std::vector<size_t> assignments = canvas_assignments(sheet, maxima);
    if (assignments.empty())
        refuse_row(sheet.csv, sheet.header,
                   "this gradebook has no assignment. Publish it in Canvas, and export again.");
    if (assignments.size() == 1 && policy.grade_column.empty() &&
        could_be_the_assignment(sheet, assignments[0], policy))
        return assignments[0];
    const std::string& wanted = policy.grade_column.empty() ? policy.title : policy.grade_column;
    std::vector<std::string> titles;
    std::vector<size_t> matches;
    for (const size_t column : assignments) {
        titles.push_back(sheet.csv.rows[sheet.header].cell(column));
        if (is_canvas_column(titles.back(), wanted)) matches.push_back(column);
    }
    if (matches.size() == 1) return matches[0];
    refuse_row(
        sheet.csv, sheet.header,
        fmt::format("{} called `{}`. Name the one to fill in with --grade-column: `{}`.",
                    matches.empty() ? "no assignment is" : "several assignments are", wanted, join(titles, "`, `")));
}

void read_canvas(Worksheet& sheet, size_t id_column, const Policy& policy) {
    const std::vector<CsvRow>& rows = sheet.csv.rows;
    const CsvRow& header = rows[sheet.header];
    if (header.column({"Student", "LastName"}).value_or(0) != 0 || id_column > 2)
        refuse_row(sheet.csv, sheet.header,
                   "Canvas takes a gradebook only with `Student` and `ID` first. Export it again.");
    sheet.identity_columns = id_column + 1;
    for (const std::string_view name : {"SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"})
        sheet.identity_columns = std::max(sheet.identity_columns, header.column({name}).value_or(0) + 1);

    std::optional<size_t> maxima;
    for (size_t index = sheet.header + 1; index < rows.size(); ++index) {
        const CsvRow& row = rows[index];
        if (row.cell(0).empty() && row.cell(id_column).empty()) continue;  // "Manual Posting"
        const bool names_points = contains(caseless(row.cell(0)), "points possible");
        // In another language, it is known by its place and by having no id.
        if (!maxima && sheet.students.empty() && (names_points || row.cell(id_column).empty())) {
            maxima = index;
            continue;
        }
        WorksheetRow student{index, id_column == 1 ? row.cell(0) : row.cell(0) + ", " + row.cell(1)};
        add_identity(student, "canvas", row.cell(id_column));
        add_identity(student, "sid", row.cell(header.column({"SIS User ID"})));
        add_identity(student, "login", row.cell(header.column({"SIS Login ID"})));
        add_identity(student, "email", row.cell(header.column({"SIS Login ID"})));
        sheet.students.push_back(std::move(student));
    }
    sheet.grade_column = choose_canvas_column(sheet, maxima, policy);
    if (!maxima)
        refuse_row(
            sheet.csv, sheet.header,
            "the row `Points Possible` is missing, and the totals are scaled to it. Export the gradebook again.");
    const double maximum = read_maximum(sheet, *maxima, sheet.grade_column);
    for (WorksheetRow& student : sheet.students) student.maximum = maximum;
}

size_t named_column(const Worksheet& sheet, const std::string& name, std::string_view option) {
    const CsvRow& header = sheet.csv.rows[sheet.header];
    if (const std::optional<size_t> column = header.column({name})) return *column;
    refuse_row(sheet.csv, sheet.header,
               fmt::format("there is no column `{}`. Name one of these with {}: `{}`.", name, option,
                           join(header.cells, "`, `")));
}

// Moodle translates the titles, but not their order: the identifier is first, and the maximum follows the grade.
void read_moodle(Worksheet& sheet, const Policy& policy) {
    const std::vector<CsvRow>& rows = sheet.csv.rows;
    const CsvRow& header = rows[sheet.header];
    const auto column_of = [&](const std::string& named, std::string_view option, std::string_view in_english) {
        return named.empty() ? header.column({in_english}) : named_column(sheet, named, option);
    };
    sheet.platform = Platform::Moodle;
    sheet.grade_column =
        named_column(sheet, policy.grade_column.empty() ? "Grade" : policy.grade_column, "--grade-column");
    sheet.feedback_column = column_of(policy.feedback_column, "--feedback-column", "Feedback comments");
    const size_t identifier = column_of(policy.identifier_column, "--identifier-column", "Identifier").value_or(0);
    const size_t maximum =
        column_of(policy.maximum_column, "--maximum-column", "Maximum Grade").value_or(sheet.grade_column + 1);
    const std::optional<size_t> changeable = header.column({"Grade can be changed"});
    const bool is_translated = !header.column({"Identifier"}) && identifier + 1 < sheet.grade_column;
    const std::optional<size_t> name = is_translated ? identifier + 1 : header.column({"Full name"});
    const std::optional<size_t> sid = header.column({"ID number"});
    const std::optional<size_t> email = header.column({"Email address"});
    const std::optional<size_t> login = header.column({"Username"});
    for (size_t index = sheet.header + 1; index < rows.size(); ++index) {
        const CsvRow& row = rows[index];
        const std::string participant = last_digits(row.cell(identifier));
        if (participant.empty()) {
            refuse_row(
                sheet.csv, index,
                fmt::format("`{}` is not a Moodle identifier, such as `Participant 81234`.", row.cell(identifier)));
        }
        WorksheetRow student{.index = index,
                             .label = is_translated || row.cell(name).empty() ? row.cell(identifier) : row.cell(name),
                             .maximum = read_maximum(sheet, index, maximum),
                             .locked = caseless(row.cell(changeable)) == "no",
                             .name = std::string(before(row.cell(identifier), participant)) + " " + row.cell(name)};
        add_identity(student, "moodle", participant);
        add_identity(student, "sid", row.cell(sid));
        add_identity(student, "login", row.cell(login));
        add_identity(student, "email", row.cell(email));
        // In another language, it is known by its look.
        for (size_t column = 0; !email && column < sheet.grade_column; ++column) {
            if (contains(row.cell(column), "@") && !contains(row.cell(column), " "))
                add_identity(student, "email", row.cell(column));
        }
        sheet.students.push_back(std::move(student));
    }
}

}  // namespace

Worksheet read_worksheet(const Policy& policy) {
    Worksheet sheet{.csv = read_csv(policy.gradebook)};
    std::vector<std::string_view> titles = {"ID", "Identifier"};
    if (!policy.grade_column.empty()) titles.emplace_back(policy.grade_column);
    const std::optional<size_t> header = sheet.csv.header(titles);
    if (!header) {
        throw Error(
            fmt::format("{} is neither a Canvas gradebook, with a column `ID`, nor a Moodle grading worksheet, "
                        "with a column `Identifier`. If the site is not in English, use --grade-column.",
                        sheet.csv.name));
    }
    sheet.header = *header;
    // Some languages call Moodle's identifier ID, but Canvas has a name before it.
    const CsvRow& row = sheet.csv.rows[*header];
    const size_t id_column = row.column({"ID"}).value_or(0);
    if (id_column > 0 && policy.identifier_column.empty() && !row.column({"Identifier"})) {
        read_canvas(sheet, id_column, policy);
    } else {
        read_moodle(sheet, policy);
    }
    return sheet;
}

}  // namespace cugrade
