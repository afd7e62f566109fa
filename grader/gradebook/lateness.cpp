#include "grader/gradebook/lateness.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/gradebook/marks.hpp"
#include "grader/intake/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// "1 day 2 hours", rounded up to a minute.
std::string delay_text(int64_t seconds) {
    constexpr std::pair<int64_t, std::string_view> kUnits[] = {{1440, "day"}, {60, "hour"}, {1, "minute"}};
    int64_t minutes = (seconds + 59) / 60;
    std::vector<std::string> parts;
    for (const auto& [length, name] : kUnits) {
        if (minutes >= length) parts.push_back(count_of(minutes / length, name));
        minutes %= length;
    }
    return join(parts, " ");
}

// The latest, of a student's own and their group's.
std::map<size_t, Instant> extensions_by_student(const std::vector<Student>& students, const Policy& policy,
                                                std::vector<Notice>& notices) {
    std::map<size_t, Instant> extended;
    for (const auto& [who, until] : policy.extensions) {
        const std::vector<size_t> named = students_named(students, who);
        for (const size_t index : named) extended[index] = std::max(extended[index], until);
        if (!named.empty()) continue;
        notices.push_back({.kind = "extension",
                           .message = fmt::format("The extension for `{}` was not used: no one student or group has "
                                                  "that name. Use an id from grades.csv.",
                                                  who)});
    }
    return extended;
}

// A group hands in once, so one member's extension can make the others late.
const Student* extended_partner(const Student& student, const std::vector<Student>& students,
                                const std::map<size_t, Instant>& extended) {
    for (const auto& [index, until] : extended) {
        if (!student.group.empty() && caseless(students[index].group) == caseless(student.group))
            return &students[index];
    }
    return nullptr;
}

Lateness timed_lateness(Instant submitted_at, Instant deadline, bool is_extended, const LatePenalty& rule) {
    const int64_t past_grace = submitted_at - deadline - rule.grace_seconds;
    if (past_grace <= 0) return {};
    const int64_t periods = (past_grace + rule.period_seconds - 1) / rule.period_seconds;
    const double percent = std::min(rule.cap_percent, rule.percent * static_cast<double>(periods));
    return {true, percent,
            fmt::format("Handed in {} after the {}deadline{}.", delay_text(submitted_at - deadline),
                        is_extended ? "extended " : "", percent > 0 ? ": " + points_text(percent) + "% off" : "")};
}

}  // namespace

std::vector<Lateness> lateness_of(const std::vector<Student>& students, const Policy& policy,
                                  std::vector<Notice>& notices) {
    const std::map<size_t, Instant> extended = extensions_by_student(students, policy, notices);
    std::vector<Lateness> all(students.size());
    size_t untimed = 0;
    for (size_t index = 0; index < students.size(); ++index) {
        const Student& student = students[index];
        if (!student.submitted) continue;
        const bool is_extended = extended.contains(index);
        if (policy.deadline && student.submitted_at) {
            const Instant deadline = is_extended ? extended.at(index) : *policy.deadline;
            all[index] = timed_lateness(*student.submitted_at, deadline, is_extended, policy.late);
            const Student* partner =
                all[index].percent > 0 && !is_extended ? extended_partner(student, students, extended) : nullptr;
            if (partner == nullptr) continue;
            notices.push_back(
                {"extension", student.id, "",
                 fmt::format(
                     "They lose {}% for lateness, though {} of their group has an extension. To cover them too, "
                     "give it to `{}`.",
                     points_text(all[index].percent), partner->id, student.group)});
        } else if (student.marked_late) {
            all[index] = {.late = true, .note = "Marked as late; no late penalty was applied here."};
            notices.push_back(
                {"late", student.id, "",
                 fmt::format("Marked as late{}. Nothing was deducted: that needs a deadline in the policy "
                             "and a time in the roster.",
                             is_extended ? ", and has an extension" : "")});
        } else {
            ++untimed;
        }
    }
    if (untimed > 0 && policy.late.percent > 0) {
        notices.push_back({.kind = "late",
                           .message = fmt::format("No time of submission is known for {}, so the late penalty could "
                                                  "not be applied to them. A roster can give the times.",
                                                  count_of(untimed, "student"))});
    }
    return all;
}

}  // namespace cugrade
