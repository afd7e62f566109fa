#include "grader/instructor/marks/feedback_page.hpp"

#include <fmt/core.h>

#include <set>

#include "embedded/feedback_page_css.hpp"
#include "grader/console/parallel.hpp"
#include "grader/instructor/marks/result_html.hpp"
#include "grader/report/html.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kPageSign = R"(<header class="card" id="cugrade-feedback">)";

std::string notes_html(const std::vector<std::string>& notes) {
    std::string html;
    for (const std::string& note : notes) html += fmt::format("<p class=\"note\">{}</p>\n", html_text(note));
    return html;
}

std::string mark_html(const Mark& mark, double max_points) {
    if (!mark.has_number()) return mark.state == Mark::State::Excused ? "excused" : "no mark yet";
    return fmt::format(R"({} <span class="faint">/ {}</span>)", mark.text(), points_text(max_points));
}

std::string outcome_html(const Mark& mark) {
    constexpr std::string_view kOutcomes[] = {"Passed", "Right, but slow", "Not right", "Not started",
                                              "Could not be judged"};
    if (!mark.verdict) return mark.state == Mark::State::Missing ? R"(<span class="todo">Not handed in</span>)" : "";
    return fmt::format(R"(<span class="{}">{}</span>)", name_of(*mark.verdict),
                       kOutcomes[static_cast<size_t>(*mark.verdict)]);
}

std::string overview_html(const StudentMarks& marked, const Policy& policy) {
    const Student& student = marked.student;
    std::string rows;
    const auto add_row = [&](const std::string& what, const std::string& outcome, const std::string& points) {
        rows += fmt::format("<tr><td>{}</td><td>{}</td><td class=\"number\">{}</td></tr>\n", what, outcome, points);
    };
    for (size_t index = 0; index < marked.marks.size(); ++index) {
        const MarkedPart part = policy.part(index);
        add_row(fmt::format(R"(<a href="#{}">{}</a>)", html_link(part.id), html_text(part.title)),
                outcome_html(marked.marks[index]), mark_html(marked.marks[index], part.max_points));
    }
    if (marked.late_penalty > 0) add_row("Late penalty", "", "−" + points_text(marked.late_penalty));
    if (marked.manual_points != 0) add_row("Manual points", "", points_text(marked.manual_points));

    std::vector<std::string> notes = marked.notes;
    if (!student.commit.empty()) notes.insert(notes.begin(), fmt::format("Graded at commit {:.12}.", student.commit));
    if (marked.is_held) notes.emplace_back("Your instructor has something to decide before you get a total.");
    if (marked.total && marked.unmeasured > 0)
        notes.push_back(fmt::format("This total is not final: {} more can be earned once the code has run on a GPU.",
                                    points_text(marked.unmeasured)));
    const std::string total = marked.total ? fmt::format(R"({} <span class="faint">/ {}</span>)", marked.total_text(),
                                                         points_text(policy.max_total()))
                              : marked.excused ? "Excused"
                                               : "No total yet";
    return fmt::format(R"({}
<div class="heading"><div><h1>{}</h1><p class="faint">{}{}</p></div><p id="total">{}</p></div>
<table>{}</table>
{}</header>
)",
                       kPageSign, html_text(policy.title), html_text(student.name.empty() ? student.id : student.name),
                       student.group.empty() ? "" : " · " + html_text(student.group), total, rows, notes_html(notes));
}

std::string part_html(const ClassMarks& marks, const StudentMarks& marked, size_t index,
                      const std::optional<FileResult>& file_result) {
    const MarkedPart part = marks.policy.part(index);
    const Mark& mark = marked.marks[index];
    std::string html = fmt::format(
        "<section class=\"card\" id=\"{}\">\n<div class=\"heading\"><h2>{}</h2><h2>{}</h2></div>\n{}",
        html_text(part.id), html_text(part.title), mark_html(mark, part.max_points), notes_html(mark.notes));
    if (index >= marks.policy.exercises.size())
        return html + "<p class=\"faint\">Your instructor marks this part.</p>\n</section>\n";
    const AssignedExercise& assigned = marks.policy.exercises[index];
    // The reason may speak of hidden cases or of the instructor's machine.
    if (mark.state == Mark::State::Flagged)
        html += "<p>This could not be graded automatically. That is not a zero: your instructor will look at it.</p>\n";
    if (mark.state == Mark::State::Missing) html += "<p class=\"faint\">No file was found for this exercise.</p>\n";
    if (file_result) {
        html += result_html(file_result->result_for_student, marked.student.files.at(assigned.exercise.id).file,
                            assigned, marks.policy);
    }
    return html + "</section>\n";
}

}  // namespace

std::string feedback_path(const Student& student) { return "feedback/" + student.id + ".html"; }

void write_feedback_pages(const ClassMarks& marks, const fs::path& folder, const StudentWriter& also_write) {
    std::set<std::string> written;
    fs::create_directories(folder / "feedback");
    for (const StudentMarks& marked : marks.students)
        written.insert(fs::path(feedback_path(marked.student)).filename());
    in_parallel(marks.students.size(), kMostResultsAtOnce, [&](size_t student) {
        const StudentMarks& marked = marks.students[student];
        Page page{.title = marks.policy.title + ": feedback",
                  .body = overview_html(marked, marks.policy),
                  .styles = kFeedbackPageCss};
        std::vector<std::optional<FileResult>> file_results(marked.marks.size());
        for (size_t index = 0; index < file_results.size(); ++index) {
            if (marked.marks[index].verdict) {
                const Exercise& exercise = marks.policy.exercises[index].exercise;
                file_results[index] = marks.result_of(marked.student, exercise, marked.student.files.at(exercise.id));
            }
            page.body += part_html(marks, marked, index, file_results[index]);
        }
        if (also_write) also_write(marked, file_results);
        write_file(folder / feedback_path(marked.student), html_page(page));
    });
    std::vector<fs::path> stale;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / "feedback")) {
        if (!written.contains(entry.path().filename()) && entry.is_regular_file() &&
            contains(read_file(entry), kPageSign))
            stale.push_back(entry.path());
    }
    for (const fs::path& file : stale) fs::remove(file);
}

}  // namespace cugrade
