#include "grader/instructor/marks/class_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "embedded/class_page_css.hpp"
#include "embedded/class_page_js.hpp"
#include "grader/instructor/marks/charts.hpp"
#include "grader/instructor/marks/feedback_page.hpp"
#include "grader/instructor/marks/notices.hpp"
#include "grader/report/html.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr size_t kRowsAtFirst = 100;  // Laying out a thousand takes a browser seconds.
constexpr size_t kShortList = 3;      // A longer one starts folded, so that it hides no heading below it.

std::string heading_html(const ClassMarks& marks, const Overview& overview, const std::vector<fs::path>& files,
                         const fs::path& folder) {
    std::vector<std::string> links;
    for (const fs::path& file : files) {
        const std::string path = file.lexically_relative(folder);
        links.push_back(fmt::format(R"(<a href="{}">{}</a>)", html_link(path), html_text(path)));
    }
    std::string figures;
    const auto add_figure = [&](const std::string& value, std::string_view label, std::string_view style = "") {
        figures += fmt::format(R"(<p class="{}"><b>{}</b>{}</p>)", style, value, label);
    };
    add_figure(with_commas(static_cast<int64_t>(marks.students.size())),
               marks.students.size() == 1 ? "student" : "students");
    if (!overview.totals.empty()) {
        add_figure(points_text(overview.mean), "mean, of " + points_text(marks.policy.max_total()));
        add_figure(points_text(overview.median), "median");
    }
    if (overview.incomplete > 0) add_figure(std::to_string(overview.incomplete), "not complete", "flagged");
    return fmt::format(
        "<header id=\"top\"><div><h1>{}</h1><p class=\"faint\">{}</p></div><div id=\"figures\">{}</div></header>\n",
        html_text(marks.policy.title), join(links, " · "), figures);
}

// This and the table of students grow with the class, so they are added to the page rather than copied into it.
void add_attention(const std::vector<Notice>& notices, std::string& html) {
    if (notices.empty()) html += "<p class=\"pass\">Nothing. Every total is complete.</p>\n";
    for (const NoticeGroup& group : group_notices(notices)) {
        html += fmt::format("<details{}><summary class=\"{}\">{} <b>{}</b></summary><ul>\n",
                            group.notices.size() <= kShortList ? " open" : "", group.needs_action ? "flagged" : "",
                            html_text(group.heading), group.notices.size());
        for (const Notice* notice : group.notices) {
            const std::string subject = html_text(subject_of(*notice));
            html += fmt::format("<li>{}{}</li>\n", subject.empty() ? "" : "<b>" + subject + "</b> ",
                                html_text(notice->message));
        }
        html += "</ul></details>\n";
    }
}

std::string last_regrade_html(const std::vector<Change>& changes) {
    if (changes.empty()) return "";
    std::string rows;
    size_t count = 0;
    for (const Change& change : changes) {
        if (change.regrade != changes.back().regrade || ++count > kRowsAtFirst) continue;
        rows += fmt::format("<tr><td>{}<td>{}<td class=\"number\">{}<td class=\"number\">{}<td>{}\n",
                            html_text(change.student), html_text(change.exercise), html_text(change.before),
                            html_text(change.after), html_text(change.cause));
    }
    return fmt::format(R"(<section class="card" id="regrade"><h2>The last regrade: {}</h2><div class="scroll"><table>
<thead><tr><th>Student<th>Exercise<th class="number">Old<th class="number">New<th>Cause</thead>
{}</table></div>{}</section>
)",
                       count_of(count, "change"), rows,
                       count > kRowsAtFirst ? "<p class=\"faint\">The rest are in regrades.csv.</p>" : "");
}

std::string unmeasured_html(double points) { return points > 0 ? "<small>+" + points_text(points) + "?</small>" : ""; }

std::string mark_cell_html(const Mark& mark, const std::string& link) {
    std::vector<std::string> remarks = mark.notes;
    if (mark.state == Mark::State::Missing) remarks.emplace_back("Not handed in");
    if (mark.state == Mark::State::Flagged) remarks.push_back(mark.problem);
    if (!mark.mistake.empty()) remarks.insert(remarks.begin(), mark.mistake);
    if (mark.ratio > 0) remarks.push_back(fmt::format("{:.2f}× the reference's time", mark.ratio));
    std::string html = fmt::format(R"(<td class="{}")", outcome_of(mark));
    if (!mark.mistake.empty()) html += fmt::format(R"( data-mistake="{}")", html_text(mark.mistake));
    if (!remarks.empty()) html += fmt::format(R"( title="{}")", html_text(join(remarks, "\n")));
    return html + fmt::format(R"(><a href="{}">{}{}{}</a>)", link, mark.text(), mark.overridden || mark.kept ? "*" : "",
                              unmeasured_html(mark.unmeasured));
}

std::string documents_html(const Student& student, const fs::path& folder) {
    std::string html;
    for (const Document& document : student.documents) {
        html += document.file.empty()
                    ? fmt::format(" {} (not read)", html_text(document.origin))
                    : fmt::format(R"( <a href="{}" title="{}">{}</a>)", html_link(document.path_from(folder)),
                                  html_text(document.origin), html_text(document.file.filename().string()));
    }
    return html;
}

std::string student_row_html(const StudentMarks& marked, const Policy& policy, const fs::path& folder, bool is_shown) {
    const Student& student = marked.student;
    const std::string link = html_link(feedback_path(student));
    std::vector<std::string> names;
    if (student.name != student.id && !student.name.empty()) names.push_back(student.name);
    if (!student.group.empty()) names.push_back(student.group);
    std::string html = fmt::format(R"(<tr{}{}><td><a href="{}">{}</a><td>{})", is_shown ? "" : " hidden",
                                   marked.is_complete() ? "" : " data-incomplete", link, html_text(student.id),
                                   html_text(join(names, " · ")));
    for (size_t index = 0; index < marked.marks.size(); ++index)
        html += mark_cell_html(marked.marks[index], link + "#" + html_link(policy.part(index).id));
    html += fmt::format(R"(<td class="total{}"><a href="{}">{}{}</a>)",
                        marked.total || marked.excused ? "" : " flagged", html_link("results/" + student.id + ".json"),
                        marked.total_text(), unmeasured_html(marked.total ? marked.unmeasured : 0));
    std::vector<std::string> notes = marked.notes;
    if (!student.submitted && !marked.is_held) notes.insert(notes.begin(), "Handed in nothing.");
    return html + "<td>" + html_text(join(notes, " ")) + documents_html(student, folder) + "\n";
}

void add_students(const ClassMarks& marks, const fs::path& folder, std::string& html) {
    const Policy& policy = marks.policy;
    std::string header = "<th><button>Student</button><th><button>Name</button>";
    const auto add_column = [&](const std::string& title, double max_points) {
        header += fmt::format(R"(<th class="number"><button>{}</button><small>of {}</small>)", html_text(title),
                              points_text(max_points));
    };
    for (size_t index = 0; index < policy.part_count(); ++index)
        add_column(policy.part(index).id, policy.part(index).max_points);
    add_column("Total", policy.max_total());
    html += fmt::format(R"(<section class="card" id="students" data-rows="{}">
<header><h2>Students</h2><button id="chosen" title="Show everyone again" hidden></button>
<label><input type="checkbox" id="incomplete"> Not complete</label>
<input type="search" id="search" placeholder="Find a student" aria-label="Find a student"></header>
<div class="scroll"><table><thead><tr>{}<th><button>Notes</button></thead>
<tbody>
)",
                        kRowsAtFirst, header);
    for (size_t index = 0; index < marks.students.size(); ++index)
        html += student_row_html(marks.students[index], policy, folder, index < kRowsAtFirst);
    html += R"(</tbody></table></div>
<p class="legend"><span id="count" role="status"></span> <button id="all" hidden>Show all</button>
* overridden or kept · +2? unmeasured points · a mark opens the student's feedback, and a total the full result</p>
<noscript><style>#students tr[hidden] { display: table-row !important; }</style></noscript>
</section>
)";
}

}  // namespace

std::string class_page(const ClassMarks& marks, const std::vector<fs::path>& files, const fs::path& folder) {
    const Overview overview = overview_of(marks);
    std::string cards;
    for (size_t index = 0; index < marks.policy.exercises.size(); ++index) cards += exercise_card_html(marks, index);
    std::string body = heading_html(marks, overview, files, folder) + R"(<div id="summary">
<section class="card" id="attention"><h2>Needs attention</h2><div class="scroll">)";
    add_attention(marks.notices, body);
    body += fmt::format(R"(</div></section>
<section class="card"><h2>Totals <small>of those who handed in</small></h2>{}</section>
</div>
<div id="exercises">{}</div>
)",
                        distribution_html(overview, marks.policy.max_total()), cards);
    add_students(marks, folder, body);
    body += last_regrade_html(marks.changes);
    return html_page({marks.policy.title, std::move(body), kClassPageCss, kClassPageJs});
}

}  // namespace cugrade
