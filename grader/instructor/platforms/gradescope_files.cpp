// Reads Gradescope's submission_metadata.json, and writes its results.json.
#include "grader/instructor/platforms/gradescope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/console/terminal.hpp"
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

constexpr const char* kSubmitters = "those who submitted";

// Empty if it is absent or null.
std::string text_at(const ReportJson& object, const char* pointer) {
    const ReportJson::json_pointer place(pointer);
    if (!object.contains(place) || object.at(place).is_null()) return "";
    return object.at(place).is_string() ? object.at(place).get<std::string>() : object.at(place).dump();
}

Lateness lateness_in(const ReportJson& metadata, Policy& policy) {
    const Student member{.group = kSubmitters, .submitted_at = read_time(text_at(metadata, "/created_at")).instant};
    const std::string class_due = text_at(metadata, "/assignment/due_date");
    std::vector<Student> members = {member};
    for (const ReportJson& user : metadata.value("users", ReportJson::array())) {
        members.push_back(member);
        members.back().identities = {{"email", text_at(user, "/email")}, {"sid", text_at(user, "/sid")}};
        const std::string own_due = text_at(user, "/assignment/due_date");
        if (own_due.empty() || class_due.empty()) continue;
        const Instant due = read_time(own_due).instant;
        if (due > read_time(class_due).instant && due > policy.deadline)
            policy.extensions[kSubmitters] = std::max(policy.extensions[kSubmitters], due);
    }
    std::vector<Notice> of_other_students;
    const std::vector<Lateness> all = lateness_of(members, policy, of_other_students);
    Lateness least = std::ranges::min(all, {}, [](const Lateness& one) { return std::pair(one.late, one.percent); });
    least.assumptions.clear();  // They are about the extensions of the rest of the class.
    return least;
}

}  // namespace

Lateness gradescope_lateness(const fs::path& metadata, Policy policy) {
    if (!policy.deadline) return {};
    try {
        return lateness_in(ReportJson::parse(read_file(metadata)), policy);
    } catch (const std::exception& error) {
        complain(metadata.string() + " gives no time of submission: " + error.what());
        Lateness unknown{.note = "The time of this submission is not known, so nothing was taken off for lateness."};
        if (policy.late.percent > 0) unknown.assumptions.push_back({.kind = "late", .doubt = unknown.note});
        return unknown;
    }
}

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
