// Whom each override is for, and whether it still means what it meant when it was added.
#include "grader/instructor/marks/marking.hpp"
#include "grader/instructor/submissions/unicode.hpp"

namespace cugrade {
namespace {

bool contradict(const Override& first, const Override& second) {
    if (first.exercise != second.exercise) return false;
    if (first.sets_mark() && second.sets_mark())
        return first.action != second.action || points_text(first.points) != points_text(second.points);
    const bool replaces = first.action == Override::Action::File || first.action == Override::Action::Time;
    return replaces && first.action == second.action && first.value != second.value;
}

// A student's own row below that of their group is no contradiction.
void check_contradictions(StudentMarking& marking, const Override& later) {
    const auto is_of_group = [&](const Override& one) { return caseless(one.who) == caseless(marking.student.group); };
    for (const Override* earlier : marking.overrides) {
        if (earlier == &later) return;
        if (!contradict(*earlier, later)) continue;
        if (is_of_group(*earlier) && !is_of_group(later)) {
            const std::string message = earlier->place + " gives way to " + later.place + ", which is for them alone.";
            marking.class_marks.notices.push_back({"override", marking.student.id, later.exercise, message});
        } else {
            const std::string doubt = earlier->place + " and " + later.place + " contradict each other.";
            assume_of_total(marking, {"override", later.exercise, doubt, "Remove one of the two rows."});
        }
    }
}

// Whether another file would make it wrong. An excuse, or points for something else, holds for any file.
bool depends_on_the_work(const Override& entry) {
    using enum Override::Action;
    return entry.action == Mark || entry.action == Time ||
           (!entry.exercise.empty() && (entry.action == File || entry.action == Points));
}

void check_what_it_was_for(StudentMarking& marking, const Override& entry) {
    PastOverride& then = marking.history.overrides[override_key(marking.student.id, entry)];
    std::string changed_part;
    for (size_t part = 0; part < marking.policy.part_count() && marking.student.submitted; ++part) {
        const std::string id = marking.policy.part(part).id;
        if (!entry.exercise.empty() && entry.exercise != id) continue;
        const std::string now = digest_of_own_work(marking, part);
        const std::string& last = marking.past.marks[id].handed_in;
        if (then.work.try_emplace(id, last.empty() ? now : last).first->second != now) changed_part = id;
    }
    if (then.maximum == 0 && entry.action == Override::Action::Mark) {
        // A mark above the last run's maximum can only be meant for the new one.
        const double last = marking.past.marks[entry.exercise.empty() ? kTotal : entry.exercise].maximum;
        then.maximum = last > 0 && entry.points <= last ? last : entry.maximum;
    }
    if (!is_in_effect(entry, marking.overrides)) return;
    if (!changed_part.empty()) {
        const std::string doubt =
            "Their work for " + changed_part + " has changed since " + entry.place + " was added.";
        assume_of_total(marking,
                        {"override", entry.exercise, doubt, "Remove the row, or change its reason to keep it."});
    }
    if (then.maximum > 0 && then.maximum != entry.maximum && entry.points > 0 && !entry.value.ends_with('%')) {
        const std::string doubt = "Their mark of " + entry.value + " was given out of " + points_text(then.maximum) +
                                  ", but the maximum is now " + points_text(entry.maximum) + ".";
        const std::string remedy = "Change the value in " + entry.place + "; it may be a share, such as 75%.";
        assume_of_total(marking, {"override", entry.exercise, doubt, remedy, "keep it"});
    }
}

}  // namespace

std::vector<Assumption> assign_overrides(const std::vector<Override>& overrides, const std::vector<Student>& students,
                                         const History& history, std::vector<OverrideList>& by_student,
                                         std::vector<Notice>& notices) {
    std::vector<Assumption> of_everyone;
    for (const Override& entry : overrides) {
        const auto leave_unused = [&](const std::string& why) {
            notices.push_back({"override", "", entry.exercise, entry.place + " was not used: " + why});
        };
        const std::vector<size_t> named = students_named(students, entry.who);
        const std::string no_one = "no one student or group is called `" + entry.who + "`.";
        const bool is_confirm = entry.action == Override::Action::Confirm;
        if (named.empty() && history.students.contains(entry.who)) {
            if (!is_confirm) leave_unused(entry.who + " is no longer among the submissions.");
        } else if (named.empty() && entry.applies && !is_confirm && entry.action != Override::Action::Comment) {
            of_everyone.push_back({.kind = "override",
                                   .doubt = entry.place + " could be for anyone: " + no_one,
                                   .remedy = "Use an id from grades.csv, or remove the row.",
                                   .is_of_total = true,
                                   .is_of_class = true});
        } else if (named.empty()) {
            leave_unused(no_one + " Use an id from grades.csv.");
        } else if (!entry.applies) {
            leave_unused("this run does not grade " +
                         (entry.exercise.empty() ? "the whole assignment" : entry.exercise) + ".");
        } else {
            for (const size_t index : named) by_student[index].push_back(&entry);
        }
    }
    return of_everyone;
}

void check_overrides(StudentMarking& marking) {
    for (const Override* entry : marking.overrides) {
        if (depends_on_the_work(*entry)) check_what_it_was_for(marking, *entry);
        if (is_in_effect(*entry, marking.overrides)) check_contradictions(marking, *entry);
    }
}

}  // namespace cugrade
