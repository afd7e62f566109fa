#include "grader/instructor/marks/result_html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/instructor/marks/marks.hpp"
#include "grader/judge/timing_score.hpp"
#include "grader/report/finding_text.hpp"
#include "grader/report/html.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr size_t kLongestListing = 3000;  // Lines.

std::string_view severity_name(const Finding& finding) {
    return finding.severity == Severity::Error ? "error" : "warning";
}

class ResultWriter {
public:
    ResultWriter(const ExerciseResult& result, const fs::path& source) : result_(result), source_(source) {}

    std::string write(const AssignedExercise& assigned, const Policy& policy) const {
        std::string html = parts(assigned, policy) + timing();
        if (result_.verdict == Verdict::Todo) html += "<p class=\"faint\">This is the file as it was handed out.</p>\n";
        html += findings();
        if (!result_.printed.empty())
            html += folded("What it printed, with " + case_text(result_.printed_case),
                           "<pre>" + html_text(result_.printed) + "</pre>");
        if (!result_.compiler_warnings.empty())
            html += folded("What nvcc warned of", "<pre>" + html_text(result_.compiler_warnings) + "</pre>");
        html += listing(source_.filename().string());
        for (const std::string& header : headers_with_findings()) html += listing(header);
        return html;
    }

private:
    static std::string folded(const std::string& summary, const std::string& html, bool is_open = false) {
        return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", is_open ? " open" : "",
                           html_text(summary), html);
    }

    // Relative to the student's folder. A file outside it is known by its name alone.
    std::string file_of(const SourceLine& where) const {
        if (where.file.empty() || where.file == result_.file) return source_.filename();
        const fs::path path = fs::path(where.file).lexically_normal();
        return path.is_absolute() || *path.begin() == ".." ? path.filename() : path;
    }

    std::string anchor_of(const std::string& file, int line) const {
        return html_link(fmt::format("{}-{}-{}", result_.id, file, line));
    }

    std::string parts(const AssignedExercise& assigned, const Policy& policy) const {
        std::string items;
        for (const PartResult& part : result_.parts) {
            std::string what = fmt::format("{} / {}", points_text(part.score), points_text(part.max_score));
            std::string_view style = part.met ? "pass" : "fail";
            if (part.part == Part::Timing && !policy.timing_counts) continue;
            if (!part.judged) {
                what += ", needs right code";
                style = "todo";
            } else if (part.unmeasured > 0) {
                what = part.score > 0 ? fmt::format("{}, {} unmeasured", what, points_text(part.unmeasured))
                                      : "unmeasured";
                style = "todo";
            } else if (part.cases_passed < part.cases) {
                what += fmt::format(", {} of {} passed", part.cases_passed, count_of(part.cases, "case"));
            }
            items += fmt::format(R"(<li><b>{}</b> <span class="{}">{}</span></li>)", name_of(part.part), style, what);
        }
        for (const Deduction& deduction : result_.deductions)
            items += fmt::format(R"(<li><b>{}</b> <span class="fail">−{}</span></li>)", name_of(deduction.kind),
                                 points_text(deduction.points));
        if (items.empty() || result_.verdict == Verdict::Error) return "";
        if (const double counted = policy.counted_points(assigned.spec); counted != assigned.max_points)
            items += fmt::format(R"(<li class="scale">{} points, scaled to {}</li>)", points_text(counted),
                                 points_text(assigned.max_points));
        return "<ul class=\"parts\">" + items + "</ul>\n";
    }

    std::string timing() const {
        if (!result_.timing) return "";
        const TimingResult& time = *result_.timing;
        return fmt::format("<p>On {} it took {}, {:.2f} times the reference's {}. The limit is {:g} times.</p>\n",
                           html_text(time.device), duration_text(time.median_us), time.ratio,
                           duration_text(time.reference_us), time.max_ratio);
    }

    std::string finding(const Finding& found) const {
        std::string html = fmt::format(R"(<div class="finding {}-edge"><p><b class="{}">{}</b>)", severity_name(found),
                                       severity_name(found), html_text(heading_of(found)));
        if (!found.case_name.empty())
            html += found.case_name == kHiddenCase ? ", in a hidden case"
                                                   : ", with " + html_text(case_text(found.case_name));
        if (found.where.line != 0) {
            const std::string file = file_of(found.where);
            html += fmt::format(R"( · <a href="#{}">{}:{}</a>)", anchor_of(file, found.where.line), html_text(file),
                                found.where.line);
        }
        const std::string message = html_text(found.message);
        html += found.kind == Kind::CompileError ? "</p><pre>" + message + "</pre>"
                                                 : "</p><p class=\"message\">" + message + "</p>";
        if (!found.hint.empty()) html += "<p class=\"faint\">Hint: " + html_text(found.hint) + "</p>";
        return html + "</div>\n";
    }

    std::string findings() const {
        std::string open;
        std::vector<std::string> others;
        for (size_t index = 0; index < result_.findings.size(); ++index)
            (is_news(result_.findings, index) ? open : others.emplace_back()) += finding(result_.findings[index]);
        return others.empty() ? open : open + folded(count_of(others.size(), "more finding"), join(others, ""));
    }

    std::set<std::string> headers_with_findings() const {
        std::set<std::string> files;
        for (const Finding& found : result_.findings) {
            const std::string file = file_of(found.where);
            if (file != source_.filename() && fs::is_regular_file(source_.parent_path() / file)) files.insert(file);
        }
        return files;
    }

    std::string listing(const std::string& file) const {
        const std::optional<std::string> text = decode_source(read_file(source_.parent_path() / file));
        if (!text || trim(*text).empty()) return "";
        std::map<int, const Finding*> marked;  // The first for each line.
        for (const Finding& found : result_.findings) {
            for (const SourceLine& place : {found.where, found.related}) {
                if (place.line != 0 && file_of(place) == file) marked.try_emplace(place.line, &found);
            }
        }
        const std::vector<std::string> lines = split(text->substr(0, text->find_last_not_of('\n') + 1), '\n');
        std::string html = "<pre class=\"source\">";
        for (int number = 1; static_cast<size_t>(number) <= std::min(lines.size(), kLongestListing); ++number) {
            const std::string line = html_text(lines[number - 1]);
            const auto mark = marked.find(number);
            html += mark == marked.end()
                        ? "<span>" + line + "\n</span>"
                        : fmt::format("<span id=\"{}\" class=\"{}-line\" data-finding=\"{}\">{}</span>",
                                      anchor_of(file, number), severity_name(*mark->second),
                                      html_text(heading_of(*mark->second)), line);
        }
        html += "</pre>\n";
        if (lines.size() > kLongestListing)
            html +=
                fmt::format("<p class=\"faint\">And {}.</p>\n", count_of(lines.size() - kLongestListing, "more line"));
        return folded(file, html, !result_.findings.empty());
    }

    const ExerciseResult& result_;
    const fs::path& source_;
};

}  // namespace

std::string heading_of(Finding finding) {
    finding.where = {};
    return finding_summary(finding);
}

std::string result_html(const ExerciseResult& result, const fs::path& source, const AssignedExercise& assigned,
                        const Policy& policy) {
    return ResultWriter(result, source).write(assigned, policy);
}

}  // namespace cugrade
