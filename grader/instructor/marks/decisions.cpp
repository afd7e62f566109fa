#include "grader/instructor/marks/decisions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cugrade {

namespace {

Notice notice_of(const Override& entry, const std::string& student, std::string_view what) {
    return {"override", student, entry.exercise, fmt::format("{} {}", entry.place, what)};
}

}  // namespace

const Override* ruling_among(const Decisions& decisions) {
    const auto last =
        std::find_if(decisions.rbegin(), decisions.rend(), [](const Override* entry) { return entry->is_ruling(); });
    return last == decisions.rend() ? nullptr : *last;
}

DecisionBook::DecisionBook(const std::vector<Override>& overrides, const std::vector<Student>& students,
                           const History& history, std::vector<Notice>& notices) {
    for (const Override& entry : overrides) {
        const auto leave_unused = [&](const std::string& why) {
            notices.push_back(notice_of(entry, "", "was not used: " + why));
        };
        const std::vector<size_t> named = students_named(students, entry.who);
        const bool changes_marks =
            entry.applies && entry.action != Override::Action::Comment && entry.action != Override::Action::Confirm;
        if (named.empty() && history.marks.contains(entry.who)) {
            if (entry.action != Override::Action::Confirm)
                leave_unused(entry.who + " is no longer among the submissions.");
        } else if (named.empty() && changes_marks) {
            for_no_one_.push_back(&entry);
        } else if (named.empty()) {
            leave_unused(fmt::format("no one student or group is called `{}`. Use an id from grades.csv.", entry.who));
        } else if (!entry.applies) {
            leave_unused(fmt::format("this run does not grade {}.",
                                     entry.exercise.empty() ? "the whole assignment" : entry.exercise));
        } else {
            for (const size_t index : named) add(entry, students[index].id, notices);
        }
    }
}

void DecisionBook::add(const Override& entry, const std::string& student, std::vector<Notice>& notices) {
    Decisions& decisions = decisions_[{student, entry.exercise}];
    for (const Override* earlier : decisions) {
        const bool are_files = earlier->action == entry.action && entry.action == Override::Action::File;
        if (are_files || (earlier->is_ruling() && entry.is_ruling()))
            notices.push_back(
                notice_of(*earlier, student, fmt::format("gives way to {}, which comes later.", entry.place)));
    }
    decisions.push_back(&entry);
}

Decisions DecisionBook::of(const Student& student, const std::string& exercise) const {
    const auto found = decisions_.find({student.id, exercise});
    return found == decisions_.end() ? Decisions() : found->second;
}

}  // namespace cugrade
