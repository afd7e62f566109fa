// grades.csv and regrades.csv.
#include "grader/instructor/marks/output_files.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kLastColumns = "total,status,unmeasured,late_penalty,manual_points,name,group,flags";

std::string status_of(const StudentMarks& marked) {
    if (marked.excused) return "excused";
    if (!marked.total) return "flagged";
    if (marked.unmeasured > 0) return "unmeasured";
    return marked.student.submitted ? "graded" : "missing";
}

// "late; matmul: error; scan: unmeasured"
std::string flags_of(const StudentMarks& marked, const Policy& policy) {
    std::vector<std::string> flags;
    if (marked.is_held) flags.emplace_back("held");
    if (marked.late) flags.emplace_back("late");
    for (size_t index = 0; index < marked.marks.size(); ++index) {
        const Mark& mark = marked.marks[index];
        const bool is_manual = index >= policy.exercises.size();
        const char* why_flagged = mark.verdict ? "error" : is_manual ? "unmarked" : "undecided";
        const std::pair<bool, const char*> candidates[] = {
            {mark.state == Mark::State::Flagged, why_flagged},
            {mark.state == Mark::State::Missing, "missing"},
            {mark.state == Mark::State::Excused, "excused"},
            {mark.unmeasured > 0, "unmeasured"},
            {mark.kept, "kept"},
            {mark.overridden && !is_manual && mark.state != Mark::State::Excused, "override"}};
        for (const auto& [applies, flag] : candidates) {
            if (applies) flags.push_back(policy.part(index).id + ": " + flag);
        }
    }
    return join(flags, "; ");
}

}  // namespace

std::string users_text(std::string_view text) { return text_cell(printable(text)); }

std::string grades_csv(const ClassMarks& marks) {
    Csv csv;
    std::vector<std::string>& header = csv.rows.emplace_back(CsvRow{{"student"}}).cells;
    for (const AssignedExercise& assigned : marks.policy.exercises) header.push_back(users_text(assigned.exercise.id));
    for (std::string& title : split(kLastColumns, ',')) header.push_back(std::move(title));
    // These come last, so that the other columns have the same places in every assignment.
    for (const MarkedPart& part : marks.policy.manual) header.push_back(users_text(part.id));
    for (const StudentMarks& marked : marks.students) {
        std::vector<std::string>& cells = csv.rows.emplace_back(CsvRow{{users_text(marked.student.id)}}).cells;
        for (const Mark& mark : marked.marks) cells.push_back(mark.has_number() ? mark.text() : "");
        cells.insert(
            cells.end() - std::ssize(marks.policy.manual),
            {marked.total ? marked.total_text() : "", status_of(marked), points_text(marked.unmeasured),
             points_text(marked.late_penalty), points_text(marked.manual_points), users_text(marked.student.name),
             users_text(marked.student.group), users_text(flags_of(marked, marks.policy))});
    }
    return csv_bytes(csv);
}

bool is_grades_csv(std::string_view bytes) { return contains(before(bytes, "\n"), kLastColumns); }

std::string regrades_csv(const std::vector<Change>& changes) {
    Csv csv{.rows = {{split("regrade,student,exercise,old,new,cause", ',')}}};
    for (const Change& change : changes) {
        csv.rows.push_back({{std::to_string(change.regrade), users_text(change.student), users_text(change.exercise),
                             change.before, change.after, users_text(change.cause)}});
    }
    return csv_bytes(csv);
}

}  // namespace cugrade
