#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/author/verify.hpp"
#include "grader/report/finding_text.hpp"
#include "grader/report/json_report.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

CheckStatus worst_status(const VerifiedExercise& verified) {
    return std::ranges::max(verified.checks, {}, &CourseCheck::status).status;
}

}  // namespace

std::string text_verification(const std::vector<VerifiedExercise>& verified, TextStyle style) {
    constexpr std::array kMarks = {Verdict::Pass, Verdict::Slow, Verdict::Fail};  // By CheckStatus.
    const auto mark = [&](CheckStatus status) { return verdict_mark(kMarks[static_cast<size_t>(status)], style); };
    std::string text;
    std::string why_unmeasured;
    size_t sound = 0;
    for (const VerifiedExercise& one : verified) {
        sound += worst_status(one) != CheckStatus::Broken ? 1 : 0;
        text += fmt::format("{} {}\n", mark(worst_status(one)), printable(one.exercise->name));
        size_t width = 0;
        for (const CourseCheck& check : one.checks) width = std::max(width, check.subject.size());
        for (const auto& [status, message, result, subject] : one.checks) {
            text += "  " + mark(status) + " ";
            text += status == CheckStatus::Broken
                        ? printable(subject) + "\n" + indented(message, "      ")
                        : fmt::format("{:<{}}  {}\n", printable(subject), width, printable(message));
            if (why_unmeasured.empty() && result && result->unmeasured > 0) why_unmeasured = result->why_unmeasured;
        }
    }
    text += fmt::format("\n{} of {} verified.\n", sound, count_of(verified.size(), "exercise"));
    if (why_unmeasured.empty()) return text;
    return text + fmt::format("Large cases and times were not tried: {}.\n", printable(why_unmeasured));
}

std::string json_verification(const std::vector<VerifiedExercise>& verified) {
    const auto name = [](CheckStatus status) {
        return std::array{"ok", "open", "broken"}[static_cast<size_t>(status)];
    };
    ReportJson exercises = ReportJson::array();
    for (const VerifiedExercise& one : verified) {
        ReportJson checks;
        for (const auto& [status, message, result, subject] : one.checks) {
            checks.push_back(
                {{"subject", printable(subject)}, {"status", name(status)}, {"message", printable(message)}});
            if (!result) continue;
            checks.back().update(
                {{"score", result->score}, {"max_score", result->max_score}, {"unmeasured", result->unmeasured}});
        }
        exercises.push_back(
            {{"id", printable(one.exercise->id)}, {"status", name(worst_status(one))}, {"claims", checks}});
    }
    return ReportJson{{"format", 1}, {"exercises", exercises}}.dump(2) + "\n";
}

}  // namespace cugrade
