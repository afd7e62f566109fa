// What GitHub Actions reads from a step's output.
#include <fmt/core.h>

#include <map>

#include "grader/report/exercise_text.hpp"
#include "grader/report/finding_text.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr size_t kMostOfEachLevel = 10;
constexpr size_t kLongestAnnotation = 4096;
constexpr size_t kLongestTitle = 255;

struct Annotation {
    std::string_view level;
    std::string title;
    std::string message;
    SourceLine where;
};

// The page that shows a log takes ##[error] and the like for the runner's own words, wherever they came from.
std::string without_log_marks(std::string_view text) { return replace_all(text, "##[", "## ["); }

std::string command_data(std::string_view text, size_t max_bytes) {
    return replace_all(replace_all(clipped(without_log_marks(text), max_bytes), "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text, size_t max_bytes) {
    return replace_all(replace_all(command_data(text, max_bytes), ":", "%3A"), ",", "%2C");
}

std::string command_for(const Annotation& annotation, const fs::path& workspace) {
    std::string place;
    if (!annotation.where.file.empty()) {
        const fs::path file = fs::absolute(annotation.where.file).lexically_normal().lexically_proximate(workspace);
        place = fmt::format("file={},", command_property(file.string(), kLongestAnnotation));
        if (annotation.where.line > 0) place += fmt::format("line={},", annotation.where.line);
    }
    return fmt::format("::{} {}title={}::{}\n", annotation.level, place,
                       command_property(annotation.title, kLongestTitle),
                       command_data(annotation.message, kLongestAnnotation));
}

Annotation annotation_of(const ExerciseResult& result, const Finding& finding) {
    const bool is_judged = result.verdict != Verdict::Error;
    std::string title =
        fmt::format("{}: {}", result.name, finding.title.empty() ? name_of(finding.kind) : finding.title);
    if (!finding.case_name.empty()) title += ", with " + case_text(finding.case_name);
    std::string message = is_judged ? finding.message : fmt::format("{}\n{}", kNoVerdict, finding.message);
    if (!finding.hint.empty()) message += "\n\nHint: " + finding.hint;
    return {is_judged && finding.severity == Severity::Error ? "error" : "warning", title, message,
            finding.where.file.empty() ? SourceLine{result.file} : finding.where};
}

std::vector<Annotation> annotations_of(const std::vector<ExerciseResult>& results, bool strict) {
    std::vector<Annotation> annotations;
    // Where the limit is reached, a warning beside a pass must not push out the news that something was not judged.
    for (const bool is_judged : {false, true}) {
        for (const ExerciseResult& result : results) {
            if ((result.verdict != Verdict::Error) != is_judged) continue;
            if (!result.findings.empty()) {
                annotations.push_back(annotation_of(result, result.findings[0]));
            } else if (!is_judged) {
                annotations.push_back({"warning", result.name + ": could not be judged", exercise_text(result)});
            }
        }
    }
    std::vector<std::string> to_do;
    for (const ExerciseResult& result : results) {
        if (result.verdict == Verdict::Todo) to_do.push_back(result.name);
    }
    if (!to_do.empty()) annotations.push_back({strict ? "error" : "notice", "Still to do", join(to_do, ", ")});
    for (const auto& [why, points] : unmeasured_by_reason(results))
        annotations.push_back({"notice", "Unmeasured", unmeasured_text({.unmeasured = points, .why_unmeasured = why})});
    // One finding of each further kind. Those with no line are mostly effects, and the log has them.
    for (const ExerciseResult& result : results) {
        for (size_t index = 1; index < result.findings.size(); ++index) {
            const Finding& finding = result.findings[index];
            if (finding.where.line > 0 && leads(result.findings[index - 1], finding))
                annotations.push_back(annotation_of(result, finding));
        }
    }
    return annotations;
}

}  // namespace

std::string github_annotations(const std::vector<ExerciseResult>& results, const fs::path& workspace, bool strict) {
    std::map<std::string_view, size_t> counts;
    std::string commands;
    for (const Annotation& annotation : annotations_of(results, strict)) {
        if (++counts[annotation.level] <= kMostOfEachLevel) commands += command_for(annotation, workspace);
    }
    return commands;
}

std::string github_log_text(const std::vector<ExerciseResult>& results) {
    std::string text;
    for (const ExerciseResult& result : results) {
        if (result.verdict == Verdict::Todo) continue;
        if (result.verdict == Verdict::Error) text += printable(result.name) + ": ";
        text += exercise_text(result) + "\n";
    }
    return without_log_marks(text);
}

}  // namespace cugrade
