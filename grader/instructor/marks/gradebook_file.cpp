// Finds the students, the column to fill in and its maximum in a Canvas or Moodle export.
#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/marks/gradebook.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

[[noreturn]] void refuse_row(const Gradebook& sheet, const CsvRow& row, std::string_view problem) {
    throw Error(printable(fmt::format("{}: {}", sheet.csv.place(row), problem)));
}

[[noreturn]] void refuse_header(const Gradebook& sheet, std::string_view problem) {
    refuse_row(sheet, sheet.header, problem);
}

void add_identity(GradebookRow& row, std::string_view key, std::string value) {
    if (!value.empty()) row.identities.emplace_back(key, std::move(value));
}

double read_maximum(const Gradebook& sheet, const CsvRow& row, size_t column) {
    const std::optional<double> maximum = cell_number(row.cell(column), sheet.csv.dialect);
    if (maximum && *maximum > 0) return *maximum;
    refuse_row(sheet, row,
               fmt::format("the maximum for `{}` is `{}`. Marks can be scaled only to a number of points above 0.",
                           sheet.header.cell(sheet.grade_column), row.cell(column)));
}

// "Lab 1 (55123)" answers to that, to "Lab 1" and to "55123".
bool is_canvas_column(const std::string& title, const std::string& wanted) {
    const size_t bracket = title.ends_with(')') ? title.rfind(" (") : std::string::npos;
    if (caseless(title) == caseless(wanted)) return true;
    return bracket != std::string::npos &&
           (caseless(title.substr(0, bracket)) == caseless(wanted) || title.substr(bracket) == " (" + wanted + ")");
}

bool is_computed_by_canvas(const std::string& title) {
    constexpr std::string_view kComputed[] = {"Current Score", "Current Points", "Current Grade",  "Final Score",
                                              "Final Points",  "Final Grade",    "Override Score", "Override Grade"};
    return std::ranges::any_of(kComputed, [&](std::string_view name) { return contains(title, name); });
}

size_t choose_canvas_column(const Gradebook& sheet, const CsvRow* maxima, const Policy& policy) {
    const std::string& wanted = policy.grade_column.empty() ? policy.title : policy.grade_column;
    std::vector<std::string> titles;
    std::vector<size_t> matches;
    size_t last = 0;
    for (size_t column = sheet.identity_columns; column < sheet.header.cells.size(); ++column) {
        const std::string title = sheet.header.cell(column);
        if (title.empty() || is_computed_by_canvas(title) || (maxima && contains(maxima->cell(column), "read only")))
            continue;
        titles.push_back(title);
        last = column;
        if (is_canvas_column(title, wanted)) matches.push_back(column);
    }
    if (titles.empty())
        refuse_header(sheet, "this gradebook has no assignment. Publish it in Canvas, and export again.");
    if (matches.size() == 1) return matches[0];
    // An export that is older than this assignment has another one, so only a column with no marks will do.
    const auto has_mark = [&](const GradebookRow& row) {
        return cell_number(sheet.csv.rows[row.index].cell(last), sheet.csv.dialect).value_or(0) != 0;
    };
    if (titles.size() == 1 && !policy.has_title && policy.grade_column.empty() &&
        std::ranges::none_of(sheet.rows, has_mark))
        return last;
    refuse_header(sheet, fmt::format("{} called `{}`. Name the one to fill in with --grade-column: `{}`.",
                                     matches.empty() ? "no assignment is" : "several assignments are", wanted,
                                     join(titles, "`, `")));
}

void read_canvas(Gradebook& sheet, size_t first_row, size_t id_column, const Policy& policy) {
    const CsvRow& header = sheet.header;
    if (header.column({"Student", "LastName"}).value_or(0) != 0 || id_column > 2)
        refuse_header(sheet, "Canvas takes a gradebook only with `Student` and `ID` first. Export it again.");
    for (const std::string_view name :
         {"ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"})
        sheet.identity_columns = std::max(sheet.identity_columns, header.column({name}).value_or(0) + 1);

    const CsvRow* maxima = nullptr;
    for (size_t index = first_row; index < sheet.csv.rows.size(); ++index) {
        const CsvRow& row = sheet.csv.rows[index];
        if (row.cell(0).empty() && row.cell(id_column).empty()) continue;  // "Manual Posting"
        const bool names_points = contains(caseless(row.cell(0)), "points possible");
        // In another language, it is known by its place and by having no id.
        if (!maxima && sheet.rows.empty() && (names_points || row.cell(id_column).empty())) {
            maxima = &row;
            continue;
        }
        GradebookRow student{index, id_column == 1 ? row.cell(0) : row.cell(0) + ", " + row.cell(1)};
        add_identity(student, "canvas", row.cell(id_column));
        add_identity(student, "sid", row.cell(header.column({"SIS User ID"})));
        for (const char* key : {"login", "email"})
            add_identity(student, key, row.cell(header.column({"SIS Login ID"})));
        sheet.rows.push_back(std::move(student));
    }
    sheet.grade_column = choose_canvas_column(sheet, maxima, policy);
    if (!maxima)
        refuse_header(sheet, "the row `Points Possible` is missing, and the totals are scaled to it. Export it again.");
    const double maximum = read_maximum(sheet, *maxima, sheet.grade_column);
    for (GradebookRow& student : sheet.rows) student.maximum = maximum;
}

// Moodle translates the titles, but not their order: the identifier is first, and the maximum follows the grade.
void read_moodle(Gradebook& sheet, size_t first_row, const Policy& policy) {
    const CsvRow& header = sheet.header;
    const auto column_of = [&](const std::string& named, std::string_view option, std::string_view in_english) {
        const std::optional<size_t> column = header.column({named.empty() ? in_english : named});
        if (column || named.empty()) return column;
        refuse_header(sheet, fmt::format("there is no column `{}`. Name one of these with {}: `{}`.", named, option,
                                         join(header.cells, "`, `")));
    };
    sheet.is_moodle = true;
    sheet.grade_column = *column_of(policy.grade_column.empty() ? "Grade" : policy.grade_column, "--grade-column", "");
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
    for (size_t index = first_row; index < sheet.csv.rows.size(); ++index) {
        const CsvRow& row = sheet.csv.rows[index];
        const std::string participant = row.cell(identifier);  // "Participant 81234", in any language.
        const size_t number = participant.find_last_not_of("0123456789") + 1;
        if (number == participant.size())
            refuse_row(sheet, row, "`" + participant + "` is not a Moodle identifier, such as `Participant 81234`.");
        GradebookRow student{.index = index,
                             .label = is_translated || row.cell(name).empty() ? participant : row.cell(name),
                             .maximum = read_maximum(sheet, row, maximum),
                             .locked = caseless(row.cell(changeable)) == "no",
                             .name = participant.substr(0, number) + " " + row.cell(name)};
        add_identity(student, "moodle", participant.substr(number));
        add_identity(student, "sid", row.cell(sid));
        add_identity(student, "login", row.cell(login));
        add_identity(student, "email", row.cell(email));
        // In another language, it is known by its look.
        for (size_t column = 0; !email && column < sheet.grade_column; ++column) {
            if (contains(row.cell(column), "@") && !contains(row.cell(column), " "))
                add_identity(student, "email", row.cell(column));
        }
        sheet.rows.push_back(std::move(student));
    }
}

}  // namespace

Gradebook read_gradebook(const Policy& policy) {
    Gradebook sheet{.csv = read_csv(policy.gradebook)};
    const std::string named = policy.grade_column.empty() ? "ID" : policy.grade_column;
    const std::optional<size_t> header = sheet.csv.header({"ID", "Identifier", named});
    if (!header) {
        throw Error(sheet.csv.name +
                    " is neither a Canvas gradebook, with a column `ID`, nor a Moodle grading worksheet, "
                    "with a column `Identifier`. If the site is not in English, use --grade-column.");
    }
    sheet.header = sheet.csv.rows[*header];
    // Some languages call Moodle's identifier ID, but Canvas has a name before it.
    const size_t id_column = sheet.header.column({"ID"}).value_or(0);
    if (id_column > 0 && policy.identifier_column.empty() && !sheet.header.column({"Identifier"})) {
        read_canvas(sheet, *header + 1, id_column, policy);
    } else {
        read_moodle(sheet, *header + 1, policy);
    }
    for (GradebookRow& row : sheet.rows) row.entered = sheet.csv.rows[row.index].cell(sheet.grade_column);
    return sheet;
}

}  // namespace cugrade
