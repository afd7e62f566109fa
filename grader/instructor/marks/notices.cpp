#include "grader/instructor/marks/notices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kHolds = "holds";

// In the order of the report: the kind, its heading, and NoticeGroup::needs_action.
constexpr std::tuple<std::string_view, std::string_view, bool> kNoticeKinds[] = {
    {kHolds, "Totals that wait for you", true},
    {"error", "Could not be judged", true},
    {"unmeasured", "Unmeasured points", true},
    {"unassigned", "Exercises that no one attempted", false},
    {"refused", "Refused", false},
    {"override", "Overrides to look at", false},
    {"extension", "Extensions not used", false},
    {"unmatched", "Not matched", false},
    {"gradebook", "The gradebook", false},
    {"assumed", "Graded under another name", false},
    {"commit", "Commits", false},
    {"identical", "Identical files", false},
    {"late", "Late, with nothing deducted", false},
    {"missing", "Not handed in", false},
};

void report_unmarked_parts(ClassMarks& marks) {
    for (size_t part = marks.policy.exercises.size(); part < marks.policy.part_count(); ++part) {
        const auto waiting = std::ranges::count_if(marks.students, [&](const StudentMarks& marked) {
            return marked.marks[part].state == Mark::State::Flagged && !marked.is_complete();
        });
        if (waiting == 0) continue;
        marks.notices.push_back(
            {"manual", "", marks.policy.part(part).id,
             fmt::format("It has no mark yet for {}. Fill in the column `value` of {}, and run the command again.",
                         count_of(waiting, "student"), kMarkingSheet),
             true});
    }
}

// With no policy the whole course counts, which is seldom what was set.
void report_exercises_without_work(ClassMarks& marks, std::vector<Notice>& of_submissions) {
    const std::vector<std::string> ids = exercises_without_work(marks);
    if (ids.empty()) return;
    std::erase_if(of_submissions, [&](const Notice& notice) {
        return notice.kind == "missing" && std::ranges::count(ids, notice.exercise) > 0;
    });
    if (std::ranges::count(marks.notices, "unassigned", &Notice::kind) > 0) return;
    marks.notices.push_back({.kind = "unassigned",
                             .message = fmt::format("Everyone has a zero in their total for {}. To leave exercises "
                                                    "out, list the others in a policy or with --exercise.",
                                                    join(ids, ", "))});
}

}  // namespace

void add_notices(ClassMarks& marks, std::vector<Notice> of_submissions) {
    std::set<std::pair<std::string, std::string>> settled;  // By student and exercise.
    // By the reason: the exercises, and the students.
    std::map<std::string, std::pair<std::set<std::string>, std::set<std::string>>> unmeasured;
    for (const StudentMarks& marked : marks.students) {
        const std::string& student = marked.student.id;
        if (marked.excused || (marked.is_held && !marked.student.submitted)) settled.emplace(student, "");
        for (size_t index = 0; index < marks.policy.exercises.size(); ++index) {
            const Mark& mark = marked.marks[index];
            const std::string& exercise = marks.policy.exercises[index].exercise.id;
            if (marked.excused || mark.state != Mark::State::Missing) settled.emplace(student, exercise);
            if (marked.is_complete()) continue;
            if (mark.unmeasured > 0) {
                unmeasured[mark.problem].first.insert(exercise);
                unmeasured[mark.problem].second.insert(student);
            }
            if (mark.state == Mark::State::Flagged && mark.verdict)
                marks.notices.push_back({"error", student, exercise, mark.problem});
        }
    }
    for (const auto& [reason, whose] : unmeasured) {
        marks.notices.push_back(
            {.kind = "unmeasured",
             .message = fmt::format(
                 "In {}, some points of {} are neither given nor lost: {}. Run the same command with a suitable GPU, "
                 "or put `timing: {{counted: false}}` in a policy to grade without one.",
                 join({whose.first.begin(), whose.first.end()}, ", "), count_of(whose.second.size(), "student"),
                 reason)});
    }
    std::erase_if(of_submissions, [&](const Notice& notice) {
        return notice.kind == "missing" && settled.contains({notice.student, notice.exercise});
    });
    report_exercises_without_work(marks, of_submissions);
    report_unmarked_parts(marks);
    of_submissions.insert(of_submissions.end(), marks.notices.begin(), marks.notices.end());
    marks.notices = std::move(of_submissions);
}

std::vector<std::string> exercises_without_work(const ClassMarks& marks) {
    std::vector<std::string> ids;
    for (size_t part = 0; part < marks.policy.exercises.size() && !marks.students.empty(); ++part) {
        const auto has_something = [&](const StudentMarks& marked) {
            const Mark& mark = marked.marks[part];
            return mark.has_work() || mark.overridden || mark.state == Mark::State::Flagged;
        };
        if (std::ranges::none_of(marks.students, has_something)) ids.push_back(marks.policy.part(part).id);
    }
    return ids;
}

std::vector<NoticeGroup> group_notices(const std::vector<Notice>& notices) {
    std::vector<NoticeGroup> groups;
    for (const auto& [kind, heading, needs_action] : kNoticeKinds)
        groups.push_back({std::string(kind), std::string(heading), needs_action});
    for (const Notice& notice : notices) {
        auto group = std::ranges::find(groups, notice.holds ? kHolds : notice.kind, &NoticeGroup::kind);
        if (group == groups.end()) group = groups.insert(group, {notice.kind, "Note: " + notice.kind});
        group->notices.push_back(&notice);
    }
    std::erase_if(groups, [](const NoticeGroup& group) { return group.notices.empty(); });
    return groups;
}

std::string subject_of(const Notice& notice) {
    return notice.student + (notice.student.empty() || notice.exercise.empty() ? "" : ", ") + notice.exercise;
}

}  // namespace cugrade
