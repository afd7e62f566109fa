#include "grader/instructor/marks/speeds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "embedded/speeds_css.hpp"
#include "grader/instructor/marks/output_files.hpp"
#include "grader/instructor/marks/templates.hpp"
#include "grader/judge/bounds.hpp"
#include "grader/judge/timing.hpp"
#include "grader/report/html.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// With fewer, each student can tell whose the other aliases are.
constexpr size_t kFewestAliasesToHideAmong = 3;

enum class SpeedsFor : uint8_t { Instructor, Students };

// A student, a group, or one of the exercise's own answers.
struct SpeedRow {
    std::string label;  // The alias, or the answer's name.
    Speed speed;
    std::vector<const Student*> students;

    // A GPU times the reference again beside each file, so ratios compare more fairly than times.
    double cost() const { return speed.reference_us > 0 ? speed.us / speed.reference_us : speed.us; }
    std::string time_text() const { return speed.is_estimate() ? rough_duration(speed.us) : duration_text(speed.us); }
    std::string ratio_text() const {
        if (speed.reference_us == 0) return "";
        return (speed.is_estimate() ? rough_ratio(cost()) : fmt::format("{:.2f}", cost())) + "×";
    }
    // Digits that are not shown are noise, and so is the rest of a measured time.
    bool ties_with(const SpeedRow& other) const {
        return ratio_text() == other.ratio_text() && (!speed.is_estimate() || time_text() == other.time_text());
    }
};

// A zero from the instructor, as for copied work, takes the work out of the tables.
bool is_listed(const StudentMarks& marked, const Mark& mark, const Policy& policy) {
    const bool has_zero = (mark.overridden && mark.points == 0) || (marked.total == 0.0 && policy.max_total() > 0);
    return mark.speed && mark.state == Mark::State::Graded && !marked.excused && !has_zero;
}

// The rows of one exercise, with a table for each GPU and one for the estimates, which comes last.
std::vector<std::vector<SpeedRow>> speed_tables(const ClassMarks& marks, size_t exercise) {
    std::map<std::pair<bool, std::string>, std::map<std::string, SpeedRow>> by_device_and_alias;
    for (const StudentMarks& marked : marks.students) {
        const Mark& mark = marked.marks[exercise];
        if (!is_listed(marked, mark, marks.policy)) continue;
        by_device_and_alias[{mark.speed->is_estimate(), mark.speed->device}]
            .try_emplace(marked.alias, SpeedRow{marked.alias, *mark.speed})
            .first->second.students.push_back(&marked.student);
    }
    std::vector<std::vector<SpeedRow>> tables;
    for (auto& [device, by_alias] : by_device_and_alias) {
        std::vector<SpeedRow>& rows = tables.emplace_back();
        for (auto& [alias, row] : by_alias) rows.push_back(std::move(row));
    }
    return tables;
}

double median_known(const std::vector<SpeedRow>& rows, double Speed::*figure) {
    std::vector<double> known;
    for (const SpeedRow& row : rows) {
        if (row.speed.*figure > 0) known.push_back(row.speed.*figure);
    }
    std::ranges::sort(known);
    return known.empty() ? 0 : known[known.size() / 2];
}

// Adds the exercise's own answers, and sorts. In a tie those come first, and the aliases follow by the alphabet.
std::vector<SpeedRow> ranked_with_answers(std::vector<SpeedRow> rows) {
    Speed speed = rows.front().speed;
    speed.reference_us = median_known(rows, &Speed::reference_us);
    for (const auto& [name, us] :
         {std::pair("the reference", speed.reference_us), {"tuned.cu", median_known(rows, &Speed::tuned_us)}}) {
        speed.us = us;
        if (us > 0) rows.push_back({name, speed});
    }
    std::ranges::stable_sort(rows, {}, &SpeedRow::cost);
    for (auto first = rows.begin(); first != rows.end();) {
        const auto last = std::find_if(first, rows.end(), [&](const SpeedRow& row) { return !row.ties_with(*first); });
        std::sort(first, last, [](const SpeedRow& left, const SpeedRow& right) {
            return std::pair(!left.students.empty(), left.label) < std::pair(!right.students.empty(), right.label);
        });
        first = last;
    }
    return rows;
}

// The students' copy is never given a name, so no change to a template can show one.
PageData speed_table_data(const std::vector<SpeedRow>& rows, const AssignedExercise& assigned, SpeedsFor reader) {
    const Speed& first = rows.front().speed;
    PageData table = {{"title", assigned.spec.title},
                      {"is_estimate", first.is_estimate()},
                      {"device", first.is_estimate() ? with_article(first.device) : first.device},
                      {"has_names", reader == SpeedsFor::Instructor}};
    const double best = std::ranges::min_element(rows, {}, &SpeedRow::cost)->cost();
    size_t listed = 0;
    size_t place = 0;  // 0 until a student is seen among the rows that tie.
    const SpeedRow* first_of_tie = &rows.front();
    for (const SpeedRow& row : rows) {
        if (!row.ties_with(*first_of_tie)) {
            first_of_tie = &row;
            place = 0;
        }
        const bool is_student = !row.students.empty();
        listed += is_student ? 1 : 0;
        if (is_student && place == 0) place = listed;
        PageData data = {{"place", place},
                         {"label", row.label},
                         {"time", row.time_text()},
                         {"ratio", row.ratio_text()},
                         {"share", std::lround(100 * best / first_of_tie->cost())}};
        if (reader == SpeedsFor::Instructor) {
            data["bound"] = is_student && row.speed.bound ? info_of(*row.speed.bound).phrase : "";
            data["students"] = PageData::array();
            for (const Student* student : row.students) {
                const std::string link = html_link(feedback_path(*student)) + "#" + html_link(assigned.exercise.id);
                data["students"].push_back({{"id", student->id}, {"name", student->name}, {"link", link}});
            }
        }
        table["rows"].push_back(std::move(data));
    }
    return table;
}

// One table at a time, since the data of a large class's tables takes many times the memory of their text.
std::string speed_tables_html(const ClassMarks& marks, SpeedsFor reader) {
    std::string html;
    for (size_t index = 0; index < marks.policy.exercises.size(); ++index) {
        for (std::vector<SpeedRow>& rows : speed_tables(marks, index)) {
            html += render_template("speed_table.html", speed_table_data(ranked_with_answers(std::move(rows)),
                                                                         marks.policy.exercises[index], reader));
        }
    }
    return html.empty() ? html : "<div class=\"speeds\">\n" + html + "</div>\n";
}

}  // namespace

std::string speeds_section(const ClassMarks& marks) {
    const std::string tables = speed_tables_html(marks, SpeedsFor::Instructor);
    if (tables.empty()) return "";
    std::set<std::string_view> aliases;
    for (const StudentMarks& marked : marks.students) {
        if (!marked.student.files.empty()) aliases.insert(marked.alias);
    }
    const PageData heading = {{"file", kSpeedsFile}, {"is_too_small", aliases.size() < kFewestAliasesToHideAmong}};
    return render_template("speeds_heading.html", heading) + tables;
}

std::optional<fs::path> write_speeds_page(const ClassMarks& marks, const fs::path& folder) {
    fs::path file = folder / kSpeedsFile;
    const std::string tables = speed_tables_html(marks, SpeedsFor::Students);
    if (tables.empty()) {
        if (is_speeds_page(file)) fs::remove(file);
        return std::nullopt;
    }
    const std::string title = "Speeds in " + marks.policy.title;
    write_file(file, html_page({title, render_template("speeds_page.html", {{"title", title}}) + tables, kSpeedsCss}));
    return file;
}

bool is_speeds_page(const fs::path& file) {
    return fs::is_regular_file(file) && contains(read_file(file), R"(id="cugrade-speeds")");
}

}  // namespace cugrade
