#include "grader/instructor/marks/notices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/instructor/marks/class_doubts.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

struct NoticeKind {
    std::string_view kind;
    std::string_view heading;
    bool needs_action;
};

constexpr std::string_view kHolds = "holds";

constexpr NoticeKind kNoticeKinds[] = {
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

// Nothing for a file that is blank or not text.
std::optional<std::string> digest_without_blanks(const fs::path& file) {
    std::string text = decode_source(read_file(file)).value_or("");
    std::erase_if(text, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; });
    return text.empty() ? std::nullopt : std::optional(sha256(text));
}

void flag_identical_in(ClassMarks& marks, size_t index) {
    const Exercise& exercise = marks.policy.exercises[index].exercise;
    std::map<std::string, std::vector<const Student*>> by_content;
    for (const StudentMarks& marked : marks.students) {
        const auto handed_in = marked.student.files.find(exercise.id);
        if (handed_in == marked.student.files.end()) continue;
        if (exercise.is_stub(decode_source(read_file(handed_in->second.file)).value_or(""))) continue;
        if (const auto digest = digest_without_blanks(handed_in->second.file))
            by_content[*digest].push_back(&marked.student);
    }
    const auto digest_of_own = [](const fs::path& file) {
        return fs::exists(file) ? digest_without_blanks(file).value_or("") : "";
    };
    const std::set<std::string> solutions = {digest_of_own(exercise.reference()), digest_of_own(exercise.tuned())};

    std::vector<std::string> messages;
    for (const auto& [digest, students] : by_content) {
        std::vector<std::string> ids;
        std::set<std::pair<std::string, std::string>> authors;
        for (const Student* student : students) {
            ids.push_back(student->id);
            authors.emplace(student->group, student->group.empty() ? student->id : "");
        }
        if (solutions.contains(digest)) {
            messages.push_back(fmt::format("{} handed in the course's own solution.", join(ids, ", ")));
        } else if (authors.size() > 1) {
            messages.push_back(fmt::format("{} handed in the same file, white space aside.", join(ids, ", ")));
        }
    }
    std::sort(messages.begin(), messages.end());
    for (std::string& message : messages) marks.notices.push_back({"identical", "", exercise.id, std::move(message)});
}

void flag_unmarked_parts(ClassMarks& marks) {
    for (size_t part = marks.policy.exercises.size(); part < marks.policy.part_count(); ++part) {
        const auto waiting =
            std::count_if(marks.students.begin(), marks.students.end(), [&](const StudentMarks& marked) {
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
void flag_exercises_without_files(ClassMarks& marks, std::vector<Notice>& of_intake) {
    const std::vector<std::string> ids = exercises_without_work(marks);
    if (ids.empty()) return;
    std::erase_if(of_intake, [&](const Notice& notice) {
        return notice.kind == "missing" && std::find(ids.begin(), ids.end(), notice.exercise) != ids.end();
    });
    const auto is_told = [](const Notice& notice) { return notice.kind == "unassigned"; };
    if (std::any_of(marks.notices.begin(), marks.notices.end(), is_told)) return;
    marks.notices.push_back({.kind = "unassigned",
                             .message = fmt::format("Everyone has a zero in their total for {}. To leave exercises "
                                                    "out, list the others in a policy or with --exercise.",
                                                    join(ids, ", "))});
}

}  // namespace

void add_notices(ClassMarks& marks, std::vector<Notice> of_intake) {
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
    std::erase_if(of_intake, [&](const Notice& notice) {
        return notice.kind == "missing" && settled.contains({notice.student, notice.exercise});
    });
    flag_exercises_without_files(marks, of_intake);
    flag_unmarked_parts(marks);
    of_intake.insert(of_intake.end(), marks.notices.begin(), marks.notices.end());
    marks.notices = std::move(of_intake);
}

void flag_identical_files(ClassMarks& marks) {
    for (size_t index = 0; index < marks.policy.exercises.size(); ++index) flag_identical_in(marks, index);
}

std::vector<NoticeGroup> group_notices(const std::vector<Notice>& notices) {
    std::vector<NoticeGroup> groups;
    for (const auto& [kind, heading, needs_action] : kNoticeKinds)
        groups.push_back({std::string(kind), std::string(heading), needs_action});
    for (const Notice& notice : notices) {
        auto group = std::find_if(groups.begin(), groups.end(), [&](const NoticeGroup& candidate) {
            return candidate.kind == (notice.holds ? kHolds : notice.kind);
        });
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
