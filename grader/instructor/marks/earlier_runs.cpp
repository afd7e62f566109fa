#include "grader/instructor/marks/earlier_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr const char* kGiveAllDownloads = "Put all the downloads into one folder, and grade that.";

std::vector<std::string> numbers_in(const std::string& title) {
    std::vector<std::string> numbers = split(title, ' ');
    for (std::string& word : numbers) std::erase_if(word, [](char letter) { return letter < '0' || letter > '9'; });
    std::erase(numbers, "");
    return numbers;
}

bool has_earned(const std::map<std::string, PastMark>& past) {
    const auto total = past.find(kTotal);
    return (total == past.end() || total->second.shown != kGone) &&
           std::any_of(past.begin(), past.end(), [](const auto& mark) { return mark.second.best_share > 0; });
}

// As when a roster has been added, and a group's folder has given way to its members.
bool is_now_anothers(const std::string& id, const std::vector<Student>& students) {
    const Student* same = find_student(students, id);
    return (same != nullptr && same->submitted) ||
           std::any_of(students.begin(), students.end(), [&](const Student& student) {
               return std::any_of(student.files.begin(), student.files.end(), [&](const auto& file) {
                   const std::string origin = replace_all(file.second.origin, " ", "_");
                   const std::string start = replace_all(id, " ", "_");
                   return !student.group.empty() && origin.starts_with(start) &&
                          origin.find_first_of("/@._", start.size()) == start.size();
               });
           });
}

}  // namespace

void refuse_other_assignment(const History& history, const Policy& policy, const fs::path& folder) {
    std::set<std::string> earlier;
    for (const auto& [student, marks] : history.marks) {
        for (const auto& [part, mark] : marks) {
            if (mark.grounds.contains(Ground::File)) earlier.insert(part);
        }
    }
    std::set<std::string> now(policy.left_out.begin(), policy.left_out.end());
    for (const AssignedExercise& assigned : policy.exercises) now.insert(assigned.exercise.id);
    const bool share_an_exercise =
        std::any_of(now.begin(), now.end(), [&](const std::string& id) { return earlier.contains(id); });
    // A title may be corrected, and an exercise added or dropped, but not both at once.
    const bool is_retitled = !history.title.empty() && policy.has_title && history.title != policy.title;
    const bool is_renumbered =
        !numbers_in(history.title).empty() && numbers_in(history.title) != numbers_in(policy.title);
    if (earlier.empty() || (share_an_exercise && !(is_retitled && (earlier != now || is_renumbered)))) return;
    throw Error(printable(fmt::format(
        "{} holds the marks of another assignment: {}{}. This run would replace them. Choose another folder with "
        "--out, or delete {} there to start again.",
        folder.string(), history.title.empty() ? "" : history.title + ", with ",
        join({earlier.begin(), earlier.end()}, ", "), kHistoryFile)));
}

void add_former_students(History history, const std::vector<Override>& overrides, Intake& intake) {
    follow_new_names(history, intake.students);
    std::set<std::string> present;
    for (const Student& student : intake.students) present.insert(student.id);
    for (const Override& entry : overrides) {
        if (entry.action == Override::Action::Confirm && entry.exercise.empty()) present.insert(entry.who);
    }
    std::vector<Student> former;
    for (const auto& [id, past] : history.marks) {
        if (!present.contains(id) && has_earned(past) && !is_now_anothers(id, intake.students))
            former.push_back({.id = id, .name = id, .submitted = false});
    }
    if (former.empty()) return;
    // With no upload, a student has the roster's id, which may not be the one that their upload had.
    for (Student& student : intake.students) {
        if (student.submitted || !student.assumptions.empty() || has_earned(history.marks[student.id])) continue;
        student.assumptions.push_back(
            {.kind = "regrade",
             .doubt = fmt::format("They handed in nothing here, but could be {} or another student of an earlier run.",
                                  former[0].id),
             .remedy = kGiveAllDownloads,
             .confirming = "give a zero",
             .holds_on = HoldsOn::Zero});
    }
    intake.students.insert(intake.students.end(), former.begin(), former.end());
    std::sort(intake.students.begin(), intake.students.end(),
              [](const Student& left, const Student& right) { return left.id < right.id; });
}

std::vector<Assumption> doubts_about_lost_work(const StudentMarks& marked, const Policy& policy,
                                               const std::map<std::string, PastMark>& past) {
    if (!has_earned(past)) return {};
    if (!marked.student.submitted) {
        // A mark that is kept would escape its late penalty.
        return {{.kind = "regrade",
                 .doubt = "An earlier run graded their work, but these submissions have none of it.",
                 .remedy = kGiveAllDownloads,
                 .confirming = "drop the earlier work",
                 .holds_on = policy.late.percent > 0 ? HoldsOn::AnyChange : HoldsOn::Zero}};
    }
    std::vector<Assumption> doubts;
    for (size_t part = 0; part < policy.exercises.size(); ++part) {
        const std::string& id = policy.exercises[part].exercise.id;
        const bool has_work = marked.marks[part].verdict.value_or(Verdict::Todo) != Verdict::Todo;
        if (has_work || !past.contains(id) || past.at(id).best_share == 0) continue;
        doubts.push_back(
            {.kind = "regrade",
             .exercise = id,
             .doubt = fmt::format("An earlier run gave {} for this exercise, but now they have no work for it.",
                                  points_text(past.at(id).best_share * policy.exercises[part].max_points)),
             .remedy = "To keep the earlier mark, use --keep-higher, or put all the downloads into one folder.",
             .confirming = "give a zero",
             .holds_on = HoldsOn::Zero});
    }
    return doubts;
}

}  // namespace cugrade
