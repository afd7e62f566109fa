#include "grader/instructor/platforms/gradescope.hpp"

#include <fmt/core.h>

#include "grader/instructor/marks/arithmetic.hpp"
#include "grader/report/json_report.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// With neither a score nor a status, a test is not shown as failed.
ReportJson test_json(const GradescopeTest& test, const AssignedExercise& assigned, const Mark& mark) {
    const std::string name = printable(assigned.exercise.name);
    if (!mark.has_number()) return {{"name", name + ": not graded"}, {"output", printable(test.output)}};
    return {{"name", name},
            {"score", json_number(mark.points)},
            {"max_score", json_number(assigned.max_points - mark.unmeasured)},
            {"status", test.result.verdict == Verdict::Pass ? "passed" : "failed"},
            {"output", printable(test.output)}};
}

}  // namespace

std::string gradescope_results(const Policy& policy, const std::vector<GradescopeTest>& tests,
                               const Lateness& lateness) {
    StudentMarks marks;
    ReportJson listed = ReportJson::array();
    std::vector<std::string> not_graded;
    double points_not_graded = 0;
    for (size_t index = 0; index < tests.size(); ++index) {
        const AssignedExercise& assigned = policy.exercises[index];
        const Mark mark = mark_of(tests[index].result, assigned, policy);
        listed.push_back(test_json(tests[index], assigned, mark));
        // Gradescope needs a total, so it is that of the rest.
        marks.marks.push_back(mark.has_number() ? mark : Mark{});
        if (mark.has_number()) continue;
        not_graded.push_back(assigned.exercise.name);
        points_not_graded += assigned.max_points;
    }
    add_up(marks, policy, lateness, {});

    const double total = marks.total.value_or(0);
    std::vector<std::string> lines = {
        fmt::format("{} of {} points.", points_text(total),
                    points_text(policy.max_total() - marks.unmeasured - points_not_graded))};
    if (!not_graded.empty()) {
        lines.push_back(fmt::format("This mark is incomplete. Not graded, and neither given nor lost: {} more, for {}.",
                                    points_text(points_not_graded), join(not_graded, ", ")));
    }
    if (marks.unmeasured > 0)
        lines.push_back(fmt::format("Unmeasured, and neither given nor lost: {} more.", points_text(marks.unmeasured)));
    if (!lateness.note.empty()) lines.push_back(lateness.note);
    if (!lateness.assumptions.empty()) lines.emplace_back("So this mark is not final. Please tell your instructor.");
    // The default format is HTML, which would swallow <<<grid, block>>>.
    const ReportJson results = {{"score", json_number(total)},
                                {"output", printable(join(lines, "\n"))},
                                {"output_format", "text"},
                                {"test_output_format", "text"},
                                {"test_name_format", "text"},
                                {"visibility", "visible"},
                                {"stdout_visibility", "hidden"},
                                {"extra_data",
                                 {{"format", 1},
                                  {"complete", not_graded.empty() && lateness.assumptions.empty()},
                                  {"unmeasured", json_number(marks.unmeasured)},
                                  {"late_penalty", json_number(marks.late_penalty)}}},
                                {"tests", listed}};
    return results.dump(2) + "\n";
}

}  // namespace cugrade
