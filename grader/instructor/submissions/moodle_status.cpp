#include "grader/instructor/submissions/moodle_status.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/submissions/group_work.hpp"
#include "grader/instructor/submissions/pairing.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

bool holds_a_year(const std::string& text) {
    const std::vector<std::string> words = bare_words(text);
    return std::any_of(words.begin(), words.end(),
                       [](const std::string& word) { return word.size() == 4 && is_digits(word); });
}

void extend_to(std::string_view date, const TimeZone& zone, Student& student) {
    constexpr int kRestOfMinute = 59;
    try {
        const WrittenTime time = read_time(date, zone);
        const Instant until = time.instant + (time.has_time_of_day ? kRestOfMinute : kSecondsInDay - 1);
        student.extended_until = std::max(student.extended_until.value_or(until), until);
    } catch (const Error&) {
        student.may_have_extension = true;
    }
}

// "Submitted for grading - 2 days late - Graded - Extension granted until: DATE"
void apply_status(const RosterRow& row, const TimeZone& zone, Student& student) {
    if (!row.due_date.empty()) extend_to(row.due_date, zone, student);
    for (const std::string& part : split(replace_all(row.status, " - ", "\n"), '\n')) {
        if (holds_a_year(part)) extend_to(after(part, ": "), zone, student);
        if (trim(part).ends_with(" late")) student.punctuality = Punctuality::Late;
    }
    const std::string state(before(row.status, " - "));
    // This shows a time that was read in the wrong zone.
    if (state.starts_with("Submitted") && student.submitted_at)
        student.punctuality = std::max(student.punctuality, Punctuality::OnTime);
    // In every language that was checked, a draft's status has brackets: "Entwurf (nicht abgegeben)".
    const bool is_draft = state.starts_with("Draft") || contains(state, "(") || contains(state, "（");
    if (student.submitted && (is_draft || state == "Reopened")) {
        student.assumptions.push_back(
            {.kind = "status",
             .doubt = fmt::format("Moodle says `{}`, so they may not have meant to hand this in.", state),
             .remedy = "To leave it out, set their total with the override `mark`.",
             .confirming = "grade it",
             .others = {{.late_percent = 100}},
             .is_of_total = true});
    }
    const bool says_handed_in = is_draft || state == "Reopened" || state.starts_with("Submitted");
    if (!student.submitted && says_handed_in && student.assumptions.empty()) {
        student.assumptions.push_back(
            {.kind = "status",
             .doubt = fmt::format("Moodle says `{}`, but no work of theirs is among the submissions.", state),
             .remedy = "Download the submissions again.",
             .confirming = "give a zero"});
    }
}

}  // namespace

void apply_moodle_status(const std::vector<RosterRow>& rows, const TimeZone& zone, std::vector<Student>& students) {
    for (const auto& [place, index] : pair_with_roster(students, rows).row_by_submitter) {
        const RosterRow& row = rows[index];
        Student& student = students[place];
        // A group may have a student's number.
        const bool is_a_group = student.name != student.id && !could_be_one_person({student.name, row.student.name}) &&
                                (student.is_moodle_group_work || !row.student.group.empty());
        if (!row.student.identities.contains("moodle") || is_a_group) continue;
        if (!student.submitted_at && student.submitted) {
            student.submitted_at = row.student.submitted_at;
            student.has_date_only = row.student.has_date_only;
        }
        apply_status(row, zone, student);
    }
}

}  // namespace cugrade
