#include <fmt/core.h>

#include <cctype>

#include "grader/report/exercise_text.hpp"
#include "grader/report/html.hpp"
#include "grader/report/report.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kNoRoom = "\nThere is no room here for the rest. `make check` shows it.\n";

// On one line, with every sign that could be markup written as an entity.
std::string markdown_words(std::string_view text) {
    constexpr size_t kLongestWords = 300;
    std::string safe;
    for (const char letter : clipped(text, kLongestWords)) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool is_plain = byte >= 0x80 || std::isalnum(byte) != 0 || letter == ' ' || letter == '-';
        safe += is_plain ? std::string(1, letter) : fmt::format("&#{};", static_cast<int>(byte));
    }
    return safe;
}

std::string markdown_heading(const std::vector<ExerciseResult>& results) {
    double score = 0;
    double measured = 0;
    double unmeasured = 0;
    for (const ExerciseResult& result : results) {
        if (result.verdict == Verdict::Error) continue;
        score += result.score;
        measured += result.max_score - result.unmeasured;
        unmeasured += result.unmeasured;
    }
    std::string text = fmt::format("## cugrade: {:g} of {:g} points\n\n", score, measured);
    if (unmeasured > 0) text += fmt::format("Unmeasured here, and neither given nor lost: {:g} more. ", unmeasured);
    return text + "This is advice: your instructor's grading is final.\n\n";
}

std::string markdown_row(const ExerciseResult& result) {
    constexpr const char* kOutcomes[] = {"✅ pass", "🐢 right, but slow", "❌ fail", "⬜ to do",
                                         "⚠️ could not be judged, and is not counted"};
    return fmt::format("| {} | {} | {} | {} |\n", markdown_words(result.name),
                       kOutcomes[static_cast<size_t>(result.verdict)],
                       result.verdict != Verdict::Error ? score_text(result) : "",
                       result.unmeasured > 0 ? fmt::format("{:g}", result.unmeasured) : "");
}

// Only </pre> ends this block, and that is escaped. A fence would not do: GitHub's are 255 backticks at most.
std::string markdown_details(const ExerciseResult& result) {
    return fmt::format("\n### {}\n\n<pre>\n{}</pre>\n", markdown_words(result.name), html_text(exercise_text(result)));
}

}  // namespace

std::string markdown_report(const std::vector<ExerciseResult>& results, size_t max_bytes) {
    std::vector<std::string> pieces = {markdown_heading(results) +
                                       "| Exercise | Result | Points | Unmeasured |\n|---|---|--:|--:|\n"};
    for (const ExerciseResult& result : results) pieces.push_back(markdown_row(result));
    for (const bool passes : {false, true}) {
        for (const ExerciseResult& result : results) {
            const bool has_more =
                passes ? result.timing || result.estimate || !result.findings.empty() : result.verdict != Verdict::Todo;
            if ((result.verdict == Verdict::Pass) == passes && has_more) pieces.push_back(markdown_details(result));
        }
    }
    if (max_bytes < kNoRoom.size()) return "";
    std::string text;
    for (const std::string& piece : pieces) {
        if (text.size() + piece.size() + kNoRoom.size() > max_bytes) return text.append(kNoRoom);
        text += piece;
    }
    return text;
}

}  // namespace cugrade
