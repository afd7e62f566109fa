#include "grader/gradebook/notices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/gradebook/charts.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

struct NoticeKind {
    std::string_view kind;
    std::string_view heading;
    bool holds_up_marks;
};

constexpr NoticeKind kNoticeKinds[] = {
    {"unassigned", "Exercises that no one attempted", true},
    {"error", "Could not be judged", true},
    {"ambiguous", "Not clear which file to grade", true},
    {"refused", "Refused", true},
    {"unmeasured", "Unmeasured points", true},
    {"timing", "Timing", true},
    {"override", "Overrides to look at", true},
    {"extension", "Extensions not used", true},
    {"unmatched", "Not matched", false},
    {"gradebook", "The gradebook", false},
    {"assumed", "Assumptions to check", false},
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

void flag_unlike_gpus(ClassMarks& marks) {
    std::set<std::string> models;
    for (const StudentMarks& marked : marks.students) {
        for (const Mark& mark : marked.marks) models.insert(mark.timed_on);
    }
    models.erase("");
    if (models.size() < 2 || !marks.policy.timing_counts) return;
    marks.notices.push_back(
        {.kind = "timing",
         .message = fmt::format("The class was timed on unlike GPUs ({}), and ratios differ between models. Pin one in "
                                "the policy, and run the command again where that one is.",
                                join({models.begin(), models.end()}, ", "))});
}

// With no policy the whole course counts, which is seldom what was set.
void flag_exercises_without_files(ClassMarks& marks, std::vector<Notice>& of_intake) {
    std::vector<std::string> ids;
    for (size_t index = 0; index < marks.policy.exercises.size(); ++index) {
        const auto did_nothing = [&](const StudentMarks& marked) {
            return outcome_of(marked.marks[index]) == "none" && !marked.marks[index].overridden;
        };
        if (std::all_of(marks.students.begin(), marks.students.end(), did_nothing))
            ids.push_back(marks.policy.exercises[index].exercise.id);
    }
    if (ids.empty() || marks.students.empty()) return;
    std::erase_if(of_intake, [&](const Notice& notice) {
        return notice.kind == "missing" && std::find(ids.begin(), ids.end(), notice.exercise) != ids.end();
    });
    marks.notices.push_back({.kind = "unassigned",
                             .message = fmt::format("Everyone has a zero in their total for {}. To leave exercises "
                                                    "out, list the others in a policy or with --exercise.",
                                                    join(ids, ", "))});
}

}  // namespace

void add_notices(ClassMarks& marks, std::vector<Notice> of_intake) {
    std::set<std::pair<std::string, std::string>> settled;    // By student and exercise.
    std::map<std::string, std::set<std::string>> unmeasured;  // Students, by the reason.
    for (const StudentMarks& marked : marks.students) {
        const std::string& student = marked.student.id;
        if (marked.excused) settled.emplace(student, "");
        if (marked.is_penalty_cut) {
            marks.notices.push_back({"assumed", student, "",
                                     "Their late penalty is cut, to keep what an earlier submission earned. If only "
                                     "its time was wrong, set their total in the overrides."});
        }
        for (size_t index = 0; index < marked.marks.size(); ++index) {
            const Mark& mark = marked.marks[index];
            const std::string& exercise = marks.policy.exercises[index].exercise.id;
            const bool is_flagged = mark.state == Mark::State::Flagged;
            if (marked.excused || (mark.overridden && !is_flagged && mark.state != Mark::State::Missing))
                settled.emplace(student, exercise);
            if (marked.is_complete()) continue;
            if (mark.unmeasured > 0) unmeasured[mark.problem].insert(student);
            if (is_flagged && mark.verdict) marks.notices.push_back({"error", student, exercise, mark.problem});
        }
    }
    for (const auto& [reason, students] : unmeasured) {
        marks.notices.push_back(
            {.kind = "unmeasured",
             .message =
                 fmt::format("Some points of {} are neither given nor lost: {}. Run the same command with a GPU, "
                             "or put `timing: {{counted: false}}` in a policy to grade without one.",
                             count_of(students.size(), "student"), reason)});
    }
    std::erase_if(of_intake, [&](const Notice& notice) {
        const bool is_about_the_file =
            notice.kind == "missing" || notice.kind == "ambiguous" || notice.kind == "refused";
        return is_about_the_file && settled.contains({notice.student, notice.exercise});
    });
    flag_exercises_without_files(marks, of_intake);
    flag_unlike_gpus(marks);
    of_intake.insert(of_intake.end(), marks.notices.begin(), marks.notices.end());
    marks.notices = std::move(of_intake);
}

void flag_identical_files(ClassMarks& marks) {
    for (size_t index = 0; index < marks.policy.exercises.size(); ++index) flag_identical_in(marks, index);
}

std::vector<NoticeGroup> group_notices(const std::vector<Notice>& notices) {
    std::vector<NoticeGroup> groups;
    for (const auto& [kind, heading, holds_up_marks] : kNoticeKinds)
        groups.push_back({std::string(kind), std::string(heading), holds_up_marks});
    for (const Notice& notice : notices) {
        auto group = std::find_if(groups.begin(), groups.end(),
                                  [&](const NoticeGroup& candidate) { return candidate.kind == notice.kind; });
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
