// index.html, the instructor's view of a class. It reads well without its script, which only sorts and filters.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "embedded/class_page_css.hpp"
#include "embedded/class_page_js.hpp"
#include "embedded/speeds_css.hpp"
#include "grader/instructor/marks/notices.hpp"
#include "grader/instructor/marks/output_files.hpp"
#include "grader/instructor/marks/speeds.hpp"
#include "grader/instructor/marks/templates.hpp"
#include "grader/report/html.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr size_t kRowsAtFirst = 100;  // Laying out a thousand takes a browser seconds.

double median_of_sorted(const std::vector<double>& values) {
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// The name of a mark's colour.
std::string_view outcome_of(const Mark& mark) {
    if (mark.state == Mark::State::Flagged || mark.verdict == Verdict::Error) return "flagged";
    return !mark.verdict || mark.verdict == Verdict::Todo ? "none" : name_of(*mark.verdict);
}

// A histogram on an axis of doublings. Each `x` is from 0 to 1.
PageData times_chart_data(std::vector<double> ratios, double max_ratio) {
    constexpr double kBins = 48;
    std::ranges::sort(ratios);
    const int lowest = std::min(-1, static_cast<int>(std::floor(std::log2(ratios.front()))));
    const int highest = static_cast<int>(std::ceil(std::log2(std::max({ratios.back(), max_ratio, 4.0}))));
    const auto x_of = [&](double ratio) { return (std::log2(ratio) - lowest) / (highest - lowest); };
    PageData chart = {{"timed", ratios.size()},
                      {"median", median_of_sorted(ratios)},
                      {"best", ratios.front()},
                      {"limit", max_ratio},
                      {"limit_x", x_of(max_ratio)}};
    // A bin is split at the limit, so that no one is drawn in the wrong colour.
    std::map<std::pair<double, bool>, size_t> bins;
    for (const double ratio : ratios)
        ++bins[{std::min(std::floor(x_of(ratio) * kBins), kBins - 1) / kBins, ratio > max_ratio}];
    for (const auto& [bin, count] : bins) {
        chart["bins"].push_back({{"x", bin.first}, {"is_slow", bin.second}, {"count", count}});
        chart["counts"].push_back(count);
    }
    const int step = (highest - lowest) / 7 + 1;
    for (int power = lowest / step * step; power <= highest; power += step)
        chart["ticks"].push_back({{"x", x_of(std::exp2(power))}, {"ratio", std::exp2(power)}});
    return chart;
}

PageData exercise_card_data(const ClassMarks& marks, size_t index) {
    constexpr size_t kListedMistakes = 5;
    const AssignedExercise& assigned = marks.policy.exercises[index];
    std::map<std::string_view, size_t> outcomes;
    std::map<std::string, size_t> mistakes;
    std::vector<double> ratios;
    std::vector<double> points;
    for (const StudentMarks& marked : marks.students) {
        const Mark& mark = marked.marks[index];
        ++outcomes[outcome_of(mark)];
        if (!mark.mistake.empty()) ++mistakes[mark.mistake];
        if (mark.ratio > 0 && std::isfinite(mark.ratio)) ratios.push_back(mark.ratio);
        if (mark.state == Mark::State::Graded) points.push_back(mark.points);
    }
    std::vector<std::pair<std::string, size_t>> ranked(mistakes.begin(), mistakes.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& mistake) { return mistake.second; });
    ranked.resize(std::min(ranked.size(), kListedMistakes));
    PageData card = {{"index", index},
                     {"title", assigned.spec.title},
                     {"max_points", assigned.max_points},
                     {"graded", points.size()},
                     {"sum", std::reduce(points.begin(), points.end())},
                     {"mistakes", ranked}};
    if (assigned.spec.timing && !ratios.empty())
        card["times"] = times_chart_data(ratios, assigned.spec.timing->max_ratio);
    card["outcomes"] = PageData::array();
    for (const char* name : {"pass", "slow", "fail", "flagged", "none"}) {
        if (outcomes[name] > 0) card["outcomes"].push_back({{"name", name}, {"count", outcomes[name]}});
    }
    return card;
}

PageData mark_cell_data(const Mark& mark, const std::string& link) {
    std::vector<std::string> remarks = mark.notes;
    if (mark.state == Mark::State::Missing) remarks.emplace_back("Not handed in");
    if (mark.state == Mark::State::Flagged) remarks.push_back(mark.problem);
    if (!mark.mistake.empty()) remarks.insert(remarks.begin(), mark.mistake);
    if (mark.ratio > 0) remarks.push_back(fmt::format("{:.2f}× the reference's time", mark.ratio));
    return {{"outcome", outcome_of(mark)},
            {"mistake", mark.mistake},
            {"remarks", join(remarks, "\n")},
            {"link", link},
            {"text", mark.text() + (mark.overridden || mark.kept ? "*" : "")},
            {"unmeasured", mark.unmeasured}};
}

PageData student_row_data(const StudentMarks& marked, const Policy& policy, const fs::path& folder) {
    const Student& student = marked.student;
    const std::string link = html_link(feedback_path(student));
    PageData row = {{"id", student.id},
                    {"name", student.name == student.id ? "" : student.name},
                    {"group", student.group},
                    {"link", link},
                    {"is_complete", marked.is_complete()},
                    {"total", marked.total_text()},
                    {"is_flagged", !marked.total && !marked.excused},
                    {"unmeasured", marked.total ? marked.unmeasured : 0},
                    {"result_link", html_link("results/" + student.id + ".json")},
                    {"is_absent", !student.submitted && !marked.is_held},
                    {"notes", join(marked.notes, " ")}};
    row["marks"] = row["documents"] = PageData::array();
    for (size_t index = 0; index < marked.marks.size(); ++index)
        row["marks"].push_back(mark_cell_data(marked.marks[index], link + "#" + html_link(policy.part(index).id)));
    for (const Document& document : student.documents) {
        row["documents"].push_back({{"origin", document.origin},
                                    {"name", document.file.filename().string()},
                                    {"link", document.file.empty() ? "" : html_link(document.path_from(folder))}});
    }
    return row;
}

}  // namespace

Overview overview_of(const ClassMarks& marks) {
    Overview overview;
    std::vector<double>& totals = overview.totals;
    for (const StudentMarks& marked : marks.students) {
        if (marked.total && marked.student.submitted) totals.push_back(*marked.total);
        overview.incomplete += marked.is_complete() ? 0 : 1;
    }
    if (totals.empty()) return overview;
    std::ranges::sort(totals);
    overview.mean = std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(totals.size());
    overview.median = median_of_sorted(totals);
    return overview;
}

std::string class_page(const ClassMarks& marks, const std::vector<fs::path>& files, const fs::path& folder) {
    const Policy& policy = marks.policy;
    const Overview overview = overview_of(marks);
    std::vector<size_t> tenths(10);  // How many totals lie in each tenth of the maximum.
    for (const double total : overview.totals) {
        if (policy.max_total() > 0)
            ++tenths[static_cast<size_t>(std::min(total * 10 / policy.max_total() + 1e-9, 9.0))];
    }
    PageData page = {{"title", policy.title},
                     {"max_total", policy.max_total()},
                     {"class_size", with_commas(std::ssize(marks.students))},
                     {"has_totals", !overview.totals.empty()},
                     {"mean", overview.mean},
                     {"median", overview.median},
                     {"incomplete", overview.incomplete},
                     {"tenths", tenths},
                     {"rows_at_first", kRowsAtFirst}};
    for (const char* list : {"files", "notice_groups", "cards", "parts", "students", "changes"})
        page[list] = PageData::array();
    for (const fs::path& file : files) {
        const std::string path = file.lexically_relative(folder);
        page["files"].push_back({{"path", path}, {"link", html_link(path)}});
    }
    for (const NoticeGroup& group : group_notices(marks.notices)) {
        PageData notices = PageData::array();
        for (const Notice* notice : group.notices)
            notices.push_back({{"subject", subject_of(*notice)}, {"message", notice->message}});
        page["notice_groups"].push_back(
            {{"heading", group.heading}, {"needs_action", group.needs_action}, {"notices", notices}});
    }
    for (size_t index = 0; index < policy.exercises.size(); ++index)
        page["cards"].push_back(exercise_card_data(marks, index));
    for (size_t index = 0; index < policy.part_count(); ++index)
        page["parts"].push_back({{"id", policy.part(index).id}, {"max_points", policy.part(index).max_points}});
    for (const StudentMarks& marked : marks.students)
        page["students"].push_back(student_row_data(marked, policy, folder));
    size_t changes = 0;
    for (const Change& change : marks.changes) {
        if (change.regrade != marks.changes.back().regrade || ++changes > kRowsAtFirst) continue;
        page["changes"].push_back({{"student", change.student},
                                   {"exercise", change.exercise},
                                   {"before", change.before},
                                   {"after", change.after},
                                   {"cause", change.cause}});
    }
    page["change_count"] = changes;
    const std::string styles = std::string(kClassPageCss) + std::string(kSpeedsCss);
    std::string body = render_template("class_page.html", page);
    page.clear();  // In a large class it takes more memory than all the text.
    body += speeds_section(marks);
    return html_page({policy.title, std::move(body), styles, kClassPageJs});
}

}  // namespace cugrade
