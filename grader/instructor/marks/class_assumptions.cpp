#include "grader/instructor/marks/class_assumptions.hpp"

#include <algorithm>
#include <span>

#include "grader/instructor/marks/notices.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

bool contradict(const Override& first, const Override& second) {
    if (first.exercise != second.exercise) return false;
    if (first.sets_mark() && second.sets_mark())
        return first.action != second.action || points_text(first.points) != points_text(second.points);
    const bool replaces = first.action == Override::Action::File || first.action == Override::Action::Time;
    return replaces && first.action == second.action && first.value != second.value;
}

std::string commonest_gpu(const ClassMarks& marks, size_t part) {
    std::map<std::string, size_t> counts = {{"", 0}};
    for (const StudentMarks& marked : marks.students) {
        if (const std::string& gpu = marked.marks[part].timed_on; !gpu.empty()) ++counts[gpu];
    }
    return std::ranges::max_element(counts, {}, [](const auto& gpu) { return gpu.second; })->first;
}

Assumption shared_by_many(const char* kind, const std::string& doubt, const char* remedy) {
    return {.kind = kind, .doubt = doubt, .remedy = remedy, .is_of_total = true, .is_of_class = true};
}

}  // namespace

AssignedOverrides assign_overrides(const std::vector<Override>& overrides, const std::vector<Student>& students,
                                   const History& history, std::vector<Notice>& notices) {
    AssignedOverrides assigned{std::vector<OverrideList>(students.size())};
    for (const Override& entry : overrides) {
        const auto leave_unused = [&](const std::string& why) {
            notices.push_back({"override", "", entry.exercise, entry.place + " was not used: " + why});
        };
        const std::vector<size_t> named = students_named(students, entry.who);
        const bool is_confirm = entry.action == Override::Action::Confirm;
        if (named.empty() && history.students.contains(entry.who)) {
            if (!is_confirm) leave_unused(entry.who + " is no longer among the submissions.");
        } else if (named.empty() && entry.applies && !is_confirm && entry.action != Override::Action::Comment) {
            assigned.for_anyone.push_back(&entry);
        } else if (named.empty()) {
            leave_unused("no one student or group is called `" + entry.who + "`. Use an id from grades.csv.");
        } else if (!entry.applies) {
            leave_unused("this run does not grade " +
                         (entry.exercise.empty() ? "the whole assignment" : entry.exercise) + ".");
        } else {
            for (const size_t index : named) assigned.by_student[index].push_back(&entry);
        }
    }
    return assigned;
}

std::vector<Assumption> contradictions_among(const OverrideList& overrides, const Student& student,
                                             std::vector<Notice>& notices) {
    const auto is_of_group = [&](const Override* entry) { return caseless(entry->who) == caseless(student.group); };
    std::vector<Assumption> assumptions;
    for (size_t index = 0; index < overrides.size(); ++index) {
        const Override* later = overrides[index];
        for (const Override* earlier : std::span(overrides).first(index)) {
            if (!contradict(*earlier, *later) || !is_in_effect(*later, overrides)) continue;
            if (is_of_group(earlier) && !is_of_group(later)) {
                notices.push_back(
                    {"override", student.id, later->exercise,
                     earlier->place + " gives way to " + later->place + ", which is for this student alone."});
                continue;
            }
            assumptions.push_back({.kind = "override",
                                   .exercise = later->exercise,
                                   .doubt = earlier->place + " and " + later->place + " contradict each other.",
                                   .remedy = "Remove one of the two rows.",
                                   .is_of_total = true});
        }
    }
    return assumptions;
}

std::vector<std::vector<Assumption>> class_assumptions(const ClassMarks& marks, const OverrideList& for_anyone,
                                                       const Gradebook& gradebook) {
    const Policy& policy = marks.policy;
    std::vector<Assumption> of_everyone;
    for (const Override* entry : for_anyone) {
        of_everyone.push_back(shared_by_many(
            "override", entry->place + " could be for anyone: no one student or group is called `" + entry->who + "`.",
            "Use an id from grades.csv, or remove the row."));
    }
    // The upload scales the totals by the maximum.
    const std::string unattempted = join(exercises_without_work(marks), ", ");
    if (!policy.gradebook.empty() && !policy.is_narrowed() && !policy.names_exercises && !unattempted.empty()) {
        of_everyone.push_back(shared_by_many(
            "unassigned", "The whole course counts towards the maximum, but no one has work for " + unattempted + ".",
            "List the assignment's exercises in a policy, or with --exercise."));
    }
    std::vector<std::string> usual_gpus;
    for (size_t part = 0; part < policy.exercises.size() && policy.timing_counts; ++part)
        usual_gpus.push_back(commonest_gpu(marks, part));

    std::vector<std::vector<Assumption>> all;
    for (const StudentMarks& marked : marks.students) {
        std::vector<Assumption>& own = all.emplace_back(of_everyone);
        for (size_t part = 0; part < usual_gpus.size(); ++part) {
            const Mark& mark = marked.marks[part];
            if (mark.is_decided || mark.timed_on.empty() || mark.timed_on == usual_gpus[part]) continue;
            own.push_back(shared_by_many(
                "timing",
                "Most files were timed on the " + usual_gpus[part] + " and some on the " + mark.timed_on +
                    ", and ratios differ between models.",
                "Name one in the policy, as `timing: {gpu: NAME}`, and run the command again where that GPU is."));
        }
        if (gradebook.unmatched_student.empty() || marked.student.submitted || !marked.student.assumptions.empty())
            continue;
        own.push_back({.kind = "gradebook",
                       .doubt = "The work of " + gradebook.unmatched_student +
                                " matches no row of the gradebook, and could be theirs.",
                       .remedy = "Match it with a roster, or remove it.",
                       .confirming = "give a zero",
                       .holds_on = HoldsOn::Zero});
    }
    return all;
}

}  // namespace cugrade
