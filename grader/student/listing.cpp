#include "grader/student/commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/console/terminal.hpp"
#include "grader/report/command_text.hpp"
#include "grader/report/exercise_text.hpp"
#include "grader/report/finding_text.hpp"
#include "grader/report/json_report.hpp"
#include "grader/student/exercise_status.hpp"
#include "grader/student/student_state.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct ListedExercise {
    const Exercise& exercise;
    std::optional<ExerciseResult> result;
    Spec spec;
    size_t hints_shown = 0;

    std::string status() const { return std::string(result ? name_of(result->verdict) : "unchecked"); }
    bool is_scored() const { return result && result->verdict != Verdict::Todo && result->verdict != Verdict::Error; }
};

struct Listing {
    std::vector<ListedExercise> rows;
    Verdicts verdicts;
    std::optional<size_t> current;
};

Listing listing_of(const Course& course) {
    Listing listing;
    for (const Exercise& exercise : course.exercises()) {
        ListedExercise row{exercise, latest_result(exercise)};
        try {
            row.spec = load_spec(exercise.spec());
        } catch (const Error& error) {
            row.result = {.verdict = Verdict::Error, .error = error.what()};
        }
        if (row.result && !row.result->error.empty()) complain(row.result->error);
        listing.verdicts.push_back(row.result ? std::optional(row.result->verdict) : std::nullopt);
        listing.rows.push_back(std::move(row));
    }
    listing.current = current_place(course, listing.verdicts);
    try {
        for (ListedExercise& row : listing.rows)
            row.hints_shown = std::min(StudentState(course).read(row.exercise).hints_shown, row.spec.hints.size());
    } catch (const Error& error) {
        complain(error.what());
    }
    return listing;
}

}  // namespace

std::string text_listing(const Course& course, TextStyle style) {
    const Listing listing = listing_of(course);
    size_t name_width = 0;
    for (const ListedExercise& row : listing.rows) name_width = std::max(name_width, row.exercise.name.size());
    std::string text;
    for (size_t place = 0; place < listing.rows.size(); ++place) {
        const ListedExercise& row = listing.rows[place];
        const std::string status = listing.verdicts[place] == Verdict::Todo ? "to do" : row.status();
        std::string line = printable(fmt::format("{:<{}}  {:<9}  {:<9}  {}", row.exercise.name, name_width, status,
                                                 row.is_scored() ? score_text(*row.result) : "", row.spec.title));
        if (row.hints_shown > 0) line += fmt::format(" ({} of {} hints seen)", row.hints_shown, row.spec.hints.size());
        const bool is_current = place == listing.current;
        text += fmt::format("{} {} {}\n", is_current ? ">" : " ", verdict_mark(listing.verdicts[place], style),
                            is_current ? coloured(line, Colour::Bold, style) : line);
    }
    text += "\n" + progress_strip(listing.verdicts, style) + "\n";
    if (std::ranges::count(listing.verdicts, std::optional<Verdict>()) == 0) return text;
    return text + "To check those marked ?, run " + typed_command({"check"}, course.root()) + "\n";
}

std::string json_listing(const Course& course) {
    const Listing listing = listing_of(course);
    ReportJson exercises = ReportJson::array();
    for (const ListedExercise& row : listing.rows) {
        exercises.push_back({{"id", printable(row.exercise.id)},
                             {"name", printable(row.exercise.name)},
                             {"title", printable(row.spec.title)},
                             {"status", row.status()},
                             {"score", row.is_scored() ? ReportJson(row.result->score) : ReportJson()},
                             {"max_score", row.spec.max_score()},
                             {"unmeasured", row.is_scored() ? ReportJson(row.result->unmeasured) : ReportJson()},
                             {"error", json_text(row.result ? row.result->error : "")},
                             {"hints", row.spec.hints.size()},
                             {"hints_shown", row.hints_shown},
                             {"path", printable(row.exercise.kernel().string())},
                             {"lesson", printable(row.exercise.lesson().string())}});
    }
    const ReportJson current = listing.current ? exercises[*listing.current].at("id") : ReportJson();
    return ReportJson{{"format", 1}, {"current", current}, {"exercises", exercises}}.dump(2) + "\n";
}

}  // namespace cugrade
