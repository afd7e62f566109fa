// Each run replaces grades.csv. A mark that a person has typed there holds the total, until an override decides.
#include "grader/instructor/marks/marking.hpp"
#include "grader/instructor/marks/output_files.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

void note_typed_marks(const Csv& written, const Csv& edited, const Policy& policy, History& history) {
    std::map<std::string, const CsvRow*> edited_rows;
    for (const CsvRow& row : edited.rows) edited_rows[comparable(without_apostrophe(row.cell(0)))] = &row;
    for (size_t part = 0; part <= policy.part_count() && !edited.rows.empty(); ++part) {
        const std::string title = part < policy.part_count() ? policy.part(part).id : kTotal;
        const std::optional<size_t> written_column = written.rows[0].column({title});
        const std::optional<size_t> edited_column = edited.rows[edited.header({title}).value_or(0)].column({title});
        for (size_t index = 1; index < written.rows.size(); ++index) {
            const std::string id = without_apostrophe(written.rows[index].cell(0));
            if (!edited_rows.contains(comparable(id))) continue;
            std::string typed = edited_rows.at(comparable(id))->cell(edited_column);
            if (const std::optional<double> number = cell_number(typed, edited.dialect)) typed = points_text(*number);
            if (!typed.empty() && typed != written.rows[index].cell(written_column))
                history.students[id].typed_marks[title] = typed;
        }
    }
}

}  // namespace

std::string read_edited_grades(History& history, const Policy& policy, const fs::path& folder) {
    std::string bytes = fs::is_regular_file(folder / kGradesFile) ? read_file(folder / kGradesFile) : "";
    const bool is_known = bytes == history.grades || short_digest({bytes}) == history.replaced_grades;
    history.replaced_grades = short_digest({bytes});
    if (is_known) return "";
    try {
        if (!history.grades.empty())
            note_typed_marks(parse_csv(history.grades, ""), parse_csv(bytes, ""), policy, history);
    } catch (const Error&) {
        return bytes;  // It is no longer a table, but a copy is still kept.
    }
    return bytes;
}

void check_typed_marks(StudentMarking& marking, const StudentMarks& trial) {
    const Policy& policy = marking.policy;
    std::vector<std::string> differences;
    for (size_t part = 0; part <= policy.part_count(); ++part) {
        const bool is_total = part == policy.part_count();
        const auto typed = marking.past.typed_marks.find(is_total ? kTotal : policy.part(part).id);
        const std::string given = is_total ? trial.total_text() : trial.marks[part].text();
        if (typed != marking.past.typed_marks.end() && typed->second != given)
            differences.push_back(typed->second + " for `" + typed->first + "`, where cugrade gives " + given);
    }
    if (differences.empty()) return;
    assume_of_total(marking, {"override", "", "Someone typed into grades.csv " + join(differences, ", and ") + ".",
                              "To keep a mark, add the override `mark` for it.", "drop what was typed"});
}

void record_grades(ClassMarks& marks, const std::string& edited, History& history, const fs::path& folder) {
    history.grades = grades_csv(marks);
    if (edited.empty() || edited == history.grades) return;
    const std::string copy = "edited/grades-" + history.replaced_grades + ".csv";
    write_file(folder / copy, edited);
    marks.notices.push_back({"override", "", "", "grades.csv may have been edited. A copy is kept as " + copy + "."});
}

}  // namespace cugrade
