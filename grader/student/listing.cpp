#include "grader/student/listing.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/console/terminal.hpp"
#include "grader/report/command_text.hpp"
#include "grader/report/finding_text.hpp"
#include "grader/student/standing.hpp"
#include "grader/student/student_state.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct ListedExercise {
    const Exercise& exercise;
    std::optional<Verdict> verdict;
    ExerciseResult result;
    Spec spec;
    size_t hints_shown = 0;

    std::string status() const { return std::string(verdict ? name_of(*verdict) : "unchecked"); }
    bool is_scored() const { return verdict && verdict != Verdict::Todo && verdict != Verdict::Error; }
};

struct Listing {
    std::vector<ListedExercise> rows;
    std::vector<std::optional<Verdict>> verdicts;
    std::optional<size_t> current;
};

ListedExercise listed(const Exercise& exercise) {
    ListedExercise row{exercise};
    if (const std::optional<ExerciseResult> result = latest_result(exercise)) {
        row.verdict = result->verdict;
        row.result = *result;
    }
    try {
        row.spec = load_spec(exercise.spec());
    } catch (const Error& error) {
        row.verdict = Verdict::Error;
        row.result.error = error.what();
    }
    if (!row.result.error.empty()) complain(row.result.error);
    return row;
}

Listing listing_of(const Course& course) {
    Listing listing;
    for (const Exercise& exercise : course.exercises())
        listing.verdicts.push_back(listing.rows.emplace_back(listed(exercise)).verdict);
    listing.current = current_place(course, listing.verdicts);
    try {
        for (ListedExercise& row : listing.rows)
            row.hints_shown = std::min(Notebook(course).read(row.exercise).hints_shown, row.spec.hints.size());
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
        const std::string score =
            row.is_scored() ? fmt::format("{:g}/{:g}", row.result.score, row.result.max_score - row.result.unmeasured)
                            : "";
        std::string line =
            printable(fmt::format("{:<{}}  {:<9}  {:<9}  {}", row.exercise.name, name_width,
                                  row.verdict == Verdict::Todo ? "to do" : row.status(), score, row.spec.title));
        if (row.hints_shown > 0) line += fmt::format(" ({} of {} hints seen)", row.hints_shown, row.spec.hints.size());
        const bool is_current = place == listing.current;
        text += fmt::format("{} {} {}\n", is_current ? ">" : " ", verdict_mark(row.verdict, style),
                            is_current ? coloured(line, Colour::Bold, style) : line);
    }
    text += "\n" + progress_strip(listing.verdicts, style) + "\n";
    if (std::count(listing.verdicts.begin(), listing.verdicts.end(), std::nullopt) == 0) return text;
    return text + "To check those marked ?, run " + typed_command({"check"}, course.root()) + "\n";
}

std::string json_listing(const Course& course) {
    using Json = nlohmann::json;
    const Listing listing = listing_of(course);
    Json exercises = Json::array();
    for (const ListedExercise& row : listing.rows) {
        exercises.push_back({{"id", printable(row.exercise.id)},
                             {"name", printable(row.exercise.name)},
                             {"title", printable(row.spec.title)},
                             {"status", row.status()},
                             {"score", row.is_scored() ? Json(row.result.score) : Json()},
                             {"max_score", row.spec.max_score()},
                             {"unmeasured", row.is_scored() ? Json(row.result.unmeasured) : Json()},
                             {"error", row.result.error.empty() ? Json() : Json(printable(row.result.error))},
                             {"hints", row.spec.hints.size()},
                             {"hints_shown", row.hints_shown},
                             {"path", printable(row.exercise.kernel().string())},
                             {"lesson", printable(row.exercise.lesson().string())}});
    }
    const Json current = listing.current ? exercises[*listing.current].at("id") : Json();
    return Json{{"format", 1}, {"current", current}, {"exercises", exercises}}.dump(2) + "\n";
}

}  // namespace cugrade
