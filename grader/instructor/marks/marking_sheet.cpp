// The table in which a person marks the policy's manual parts. Its rows are overrides, and each run reads it.
#include "grader/instructor/marks/output_files.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

void update_marking_sheet(const ClassMarks& marks, const fs::path& file) {
    // With the byte-order mark, Excel reads the names as UTF-8.
    Csv sheet = fs::exists(file)
                    ? read_csv(file)
                    : Csv{.rows = {{split("student,exercise,override,value,reason,out of,name,documents", ',')}},
                          .dialect = {.byte_order_mark = true}};
    const CsvRow header = sheet.rows.at(sheet.header({"override"}).value_or(0));
    bool has_changed = !fs::exists(file);
    const auto set_cell = [&](CsvRow& row, std::string_view title, const std::string& text) {
        const std::optional<size_t> column = header.column({title});
        if (!column || row.cell(column) == text) return;
        row.cells.resize(std::max(row.cells.size(), header.cells.size()));
        row.cells[*column] = text;
        has_changed = true;
    };
    const auto key_of = [](const std::string& who, const std::string& part) {
        return std::pair(comparable(without_apostrophe(who)), caseless(without_apostrophe(part)));
    };
    std::map<std::pair<std::string, std::string>, size_t> listed;  // The places of the rows.
    for (const CsvRow& row : sheet.rows)
        listed.emplace(key_of(row.cell(header.column({"student"})), row.cell(header.column({"exercise"}))),
                       &row - sheet.rows.data());
    std::vector<Student> students;
    for (const StudentMarks& marked : marks.students)
        students.push_back({.id = marked.student.id, .identities = marked.student.identities});

    for (size_t index = marks.policy.exercises.size(); index < marks.policy.part_count(); ++index) {
        const MarkedPart part = marks.policy.part(index);
        for (const StudentMarks& marked : marks.students) {
            const Student& student = marked.student;
            // A group shares one row, unless its name is also that of a student.
            const bool is_group = !student.group.empty() && find_student(students, student.group) == nullptr;
            const std::string& who = is_group ? student.group : student.id;
            const bool is_awaited = marked.marks[index].state == Mark::State::Flagged && !marked.excused;
            if (is_awaited && listed.emplace(key_of(who, part.id), sheet.rows.size()).second) {
                CsvRow& row = sheet.rows.emplace_back();
                set_cell(row, "student", text_cell(who));
                set_cell(row, "exercise", text_cell(part.id));
                set_cell(row, "override", "mark");
                set_cell(row, "name", users_text(student.group.empty() ? student.name : student.group));
            }
            const auto place = listed.find(key_of(who, part.id));
            if (place == listed.end()) continue;
            std::vector<std::string> paths;
            for (const Document& document : student.documents)
                paths.push_back(document.file.empty() ? document.origin : document.path_from(file.parent_path()));
            set_cell(sheet.rows[place->second], "out of", number_cell(part.max_points, sheet.dialect));
            if (!paths.empty()) set_cell(sheet.rows[place->second], "documents", users_text(join(paths, " | ")));
        }
    }
    if (has_changed) write_file(file, csv_bytes(sheet));
}

}  // namespace cugrade
