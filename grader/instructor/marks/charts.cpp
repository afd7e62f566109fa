#include "grader/instructor/marks/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "grader/report/html.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr size_t kListedMistakes = 5;
constexpr std::pair<std::string_view, std::string_view> kOutcomeWords[] = {
    {"pass", "pass"}, {"slow", "slow"}, {"fail", "fail"}, {"flagged", "not judged"}, {"none", "no attempt"}};

double median_of_sorted(const std::vector<double>& values) {
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double percent_of(size_t part, size_t whole) {
    return 100.0 * static_cast<double>(part) / static_cast<double>(std::max<size_t>(whole, 1));
}

std::string outcomes_html(const std::map<std::string_view, size_t>& counts) {
    std::string bar;
    std::vector<std::string> legend;
    for (const auto& [outcome, words] : kOutcomeWords) {
        if (!counts.contains(outcome)) continue;
        bar += fmt::format(R"(<i class="{}" style="flex:{}"></i>)", outcome, counts.at(outcome));
        legend.push_back(fmt::format(R"(<span class="{}">{} {}</span>)", outcome, counts.at(outcome), words));
    }
    return fmt::format("<div class=\"stack\">{}</div>\n<p class=\"legend\">{}</p>\n", bar, join(legend, " · "));
}

std::string mistakes_html(const std::map<std::string, size_t>& counts, size_t exercise) {
    if (counts.empty()) return "";
    std::vector<std::pair<std::string, size_t>> ranked(counts.begin(), counts.end());
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& left, const auto& right) { return left.second > right.second; });
    ranked.resize(std::min(ranked.size(), kListedMistakes));
    std::string html = "<h4>Commonest mistakes</h4>\n";
    for (const auto& [mistake, count] : ranked) {
        html += fmt::format(
            "<button class=\"mistake\" data-exercise=\"{}\" style=\"--share:{:.0f}%\" title=\"Show these students\">"
            "<span>{}</span><b>{}</b></button>\n",
            exercise, percent_of(count, ranked[0].second), html_text(mistake), count);
    }
    return html;
}

// A histogram, on an axis of doublings.
std::string times_html(std::vector<double> ratios, double max_ratio) {
    if (ratios.empty()) return "";
    constexpr int kBins = 48;
    constexpr double kLeft = 14;
    constexpr double kWidth = 272;
    constexpr double kFloor = 52;
    std::sort(ratios.begin(), ratios.end());
    const int lowest = std::min(-1, static_cast<int>(std::floor(std::log2(ratios.front()))));
    const int highest = static_cast<int>(std::ceil(std::log2(std::max({ratios.back(), max_ratio, 4.0}))));
    const auto share = [&](double ratio) { return (std::log2(ratio) - lowest) / (highest - lowest); };

    // A bin is split at the limit, so that no one is drawn in the wrong colour.
    std::map<std::pair<int, bool>, size_t> bins;
    size_t fullest = 0;
    for (const double ratio : ratios)
        fullest =
            std::max(fullest, ++bins[{std::min(static_cast<int>(share(ratio) * kBins), kBins - 1), ratio > max_ratio}]);
    std::string svg;
    for (const auto& [bin, count] : bins) {
        const double height = std::max(2.0, 0.38 * percent_of(count, fullest));
        svg +=
            fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="5" height="{:.1f}"><title>{}</title></rect>)",
                        bin.second ? "slow" : "pass", kLeft + kWidth * bin.first / kBins, kFloor - height, height,
                        count_of(count, "student"));
    }
    const int step = (highest - lowest) / 7 + 1;
    for (int power = lowest / step * step; power <= highest; power += step) {
        svg += fmt::format(R"(<text x="{:.1f}" y="65">{:g}×</text>)", kLeft + kWidth * share(std::exp2(power)),
                           std::exp2(power));
    }
    return fmt::format(R"(<h4>Time, as a multiple of the reference's</h4>
<svg class="times" viewBox="0 0 300 68" role="img" aria-label="Times against the reference">{0}
<path d="M{1} {2}h{3}"/><path class="limit" d="M{4:.1f} 12V{2}"/><text x="{4:.1f}" y="9">limit {5:g}×</text></svg>
<p class="legend">{6} timed · median {7:.2f}× · best {8:.2f}×</p>
)",
                       svg, kLeft, kFloor, kWidth, kLeft + kWidth * share(max_ratio), max_ratio, ratios.size(),
                       median_of_sorted(ratios), ratios.front());
}

}  // namespace

Overview overview_of(const ClassMarks& marks) {
    Overview overview;
    for (const StudentMarks& marked : marks.students) {
        if (marked.total && marked.student.submitted) overview.totals.push_back(*marked.total);
        overview.incomplete += marked.is_complete() ? 0 : 1;
    }
    std::vector<double>& totals = overview.totals;
    if (totals.empty()) return overview;
    std::sort(totals.begin(), totals.end());
    overview.mean = std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(totals.size());
    overview.median = median_of_sorted(totals);
    return overview;
}

std::string_view outcome_of(const Mark& mark) {
    if (mark.state == Mark::State::Flagged || mark.verdict == Verdict::Error) return "flagged";
    return !mark.verdict || mark.verdict == Verdict::Todo ? "none" : name_of(*mark.verdict);
}

std::string distribution_html(const Overview& overview, double max_total) {
    if (overview.totals.empty() || max_total <= 0) return "<p class=\"faint\">No one has a total yet.</p>\n";
    std::array<size_t, 10> counts{};
    for (const double total : overview.totals)
        ++counts[static_cast<size_t>(std::min(total * 10 / max_total + 1e-9, 9.0))];
    const size_t fullest = *std::max_element(counts.begin(), counts.end());
    std::string html = "<div id=\"distribution\">\n";
    for (size_t bin = 0; bin < counts.size(); ++bin) {
        html +=
            fmt::format("<div style=\"--share:{:.1f}\"><b>{}</b><i></i><span>{}%</span></div>\n",
                        percent_of(counts[bin], fullest), counts[bin] > 0 ? std::to_string(counts[bin]) : "", bin * 10);
    }
    return html + "</div>\n";
}

std::string exercise_card_html(const ClassMarks& marks, size_t index) {
    const AssignedExercise& assigned = marks.policy.exercises[index];
    std::map<std::string_view, size_t> outcomes;
    std::map<std::string, size_t> mistakes;
    std::vector<double> ratios;
    double points = 0;
    size_t graded = 0;
    for (const StudentMarks& marked : marks.students) {
        const Mark& mark = marked.marks[index];
        ++outcomes[outcome_of(mark)];
        if (!mark.mistake.empty()) ++mistakes[mark.mistake];
        if (mark.ratio > 0 && std::isfinite(mark.ratio)) ratios.push_back(mark.ratio);
        if (mark.state != Mark::State::Graded) continue;
        points += mark.points;
        ++graded;
    }
    const std::string mean = graded == 0 ? ""
                                         : fmt::format("mean {:.1f} / {}", points / static_cast<double>(graded),
                                                       points_text(assigned.max_points));
    return fmt::format(
        "<section class=\"card exercise\">\n<header><h3>{}</h3><span "
        "class=\"faint\">{}</span></header>\n{}{}{}</section>\n",
        html_text(assigned.spec.title), mean, outcomes_html(outcomes), mistakes_html(mistakes, index),
        assigned.spec.timing ? times_html(std::move(ratios), assigned.spec.timing->max_ratio) : "");
}

}  // namespace cugrade
