#include "grader/instructor/marks/marking_sheet.hpp"

#include <set>

#include "grader/instructor/submissions/csv.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::string documents_text(const Student& student, const fs::path& folder) {
    std::vector<std::string> paths;
    for (const Document& document : student.documents)
        paths.push_back(document.file.empty() ? document.origin : document.path_from(folder));
    return join(paths, " | ");
}

// The name under which a student is marked: their group's, if that names no student and the group shares one mark.
std::string marked_as(const Student& student, const std::vector<Student>& students) {
    return !student.group.empty() && find_student(students, student.group) == nullptr ? student.group : student.id;
}

}  // namespace

std::optional<fs::path> extend_marking_sheet(const ClassMarks& marks, const fs::path& folder) {
    const Policy& policy = marks.policy;
    if (policy.manual.empty()) return std::nullopt;
    const fs::path file = folder / kMarkingSheet;
    const bool is_new = !fs::exists(file);
    // With the mark, Excel reads the names as UTF-8.
    Csv sheet = is_new ? Csv{.rows = {{split("student,exercise,override,value,reason,out of,name,documents", ',')}},
                             .dialect = {.byte_order_mark = true}}
                       : read_csv(file);
    const CsvRow header = sheet.rows.at(sheet.header({"override"}).value_or(0));
    std::set<std::pair<std::string, std::string>> listed;
    for (const CsvRow& row : sheet.rows)
        listed.emplace(comparable(row.cell(header.column({"student"}))),
                       caseless(row.cell(header.column({"exercise"}))));
    std::vector<Student> students;
    for (const StudentMarks& marked : marks.students)
        students.push_back({.id = marked.student.id, .identities = marked.student.identities});
    const size_t old_rows = sheet.rows.size();
    for (size_t index = policy.exercises.size(); index < policy.part_count(); ++index) {
        const MarkedPart part = policy.part(index);
        for (const StudentMarks& marked : marks.students) {
            if (marked.marks[index].state != Mark::State::Flagged || marked.excused) continue;
            const Student& student = marked.student;
            const std::string who = text_cell(marked_as(student, students));
            if (!listed.emplace(comparable(who), caseless(part.id)).second) continue;
            const std::pair<std::string_view, std::string> cells[] = {
                {"student", who},
                {"exercise", text_cell(part.id)},
                {"override", "mark"},
                {"out of", number_cell(part.max_points, sheet.dialect)},
                {"name", text_cell(printable(student.group.empty() ? student.name : student.group))},
                {"documents", text_cell(printable(documents_text(student, folder)))}};
            CsvRow& row = sheet.rows.emplace_back(CsvRow{std::vector<std::string>(header.cells.size())});
            for (const auto& [title, text] : cells) {
                if (const std::optional<size_t> column = header.column({title})) row.cells[*column] = text;
            }
        }
    }
    if (is_new || sheet.rows.size() > old_rows) write_file(file, csv_bytes(sheet));
    return file;
}

}  // namespace cugrade
