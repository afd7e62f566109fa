#include "grader/student/commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/report/finding_text.hpp"
#include "grader/student/student_state.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

std::string reveal_hint(const Course& course, const Exercise& exercise, TextStyle style) {
    const std::vector<std::string> hints = load_spec(exercise.spec()).hints;
    const std::string lesson = exercise.lesson();
    if (hints.empty()) return printable(fmt::format("{} has no hints. Its lesson is {}\n", exercise.name, lesson));
    const auto one_more = [&](ExerciseProgress& progress) {
        progress.hints_shown = std::min(progress.hints_shown, hints.size() - 1) + 1;
    };
    const size_t shown = StudentState(course).change(exercise, one_more).hints_shown;
    std::string text;
    for (size_t number = 1; number <= shown; ++number) {
        const std::string heading = fmt::format("Hint {} of {} for {}", number, hints.size(), printable(exercise.name));
        text += fmt::format("{}{}\n{}", number == 1 ? "" : "\n",
                            coloured(heading, number == shown ? Colour::Bold : Colour::Faint, style),
                            indented(hints[number - 1], "  "));
    }
    return shown < hints.size() ? text : text + printable("\nThat was the last. The lesson is " + lesson + "\n");
}

}  // namespace cugrade
