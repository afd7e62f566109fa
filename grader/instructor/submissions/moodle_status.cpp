// What Moodle's grading worksheet says about each submission.
#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/submissions/group_work.hpp"
#include "grader/instructor/submissions/roster.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

enum class MoodleState : uint8_t { Unknown, Nothing, Submitted, Draft };

// The status is "Submitted for grading - 2 days late - Graded - Extension granted until: DATE".
std::string state_in(const RosterRow& row) { return std::string(before(row.status, " - ")); }

MoodleState known_state(const std::string& state) {
    using enum MoodleState;
    // In every language that was checked, a draft's status has brackets: "Entwurf (nicht abgegeben)".
    if (contains(state, "(") || contains(state, "（") ||
        is_listed(bare_letters(state), "draft reopened erneutgeoffnet"))
        return Draft;
    if (state.starts_with("Submitted") || state == "Zur Bewertung abgegeben") return Submitted;
    return state.empty() || is_listed(bare_letters(state), "nosubmission noattempt keineabgabe") ? Nothing : Unknown;
}

// The state that more than half of them have; empty if there is none.
std::string usual_state(const std::vector<std::string>& states) {
    const auto is_usual = [&](const std::string& state) {
        return 2 * std::ranges::count(states, state) > std::ssize(states);
    };
    const auto usual = std::ranges::find_if(states, is_usual);
    return usual == states.end() ? "" : *usual;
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

void apply_times(const RosterRow& row, const TimeZone& zone, Student& student) {
    if (!student.submitted_at && student.submitted) {
        student.submitted_at = row.student.submitted_at;
        student.has_date_only = row.student.has_date_only;
    }
    if (!row.due_date.empty()) extend_to(row.due_date, zone, student);
    for (const std::string& part : split(replace_all(row.status, " - ", "\n"), '\n')) {
        const auto is_year = [](const std::string& word) { return word.size() == 4 && is_digits(word); };
        if (std::ranges::any_of(bare_words(part), is_year)) extend_to(after(part, ": "), zone, student);
        if (trim(part).ends_with(" late")) student.punctuality = Punctuality::Late;
    }
    // This shows a time that was read in the wrong zone.
    if (row.status.starts_with("Submitted") && student.submitted_at)
        student.punctuality = std::max(student.punctuality, Punctuality::OnTime);
}

// A state in an unknown language is accepted if it is the usual one of the students who have work, or have none.
void doubt_state(const std::string& state, bool is_usual, Student& student) {
    const MoodleState known = known_state(state);
    if (known == MoodleState::Nothing || (known == MoodleState::Unknown && is_usual)) return;
    const std::string says =
        fmt::format("Moodle says `{}`, {}", state, known == MoodleState::Unknown ? "which cugrade cannot read, " : "");
    if (student.submitted && known != MoodleState::Submitted) {
        student.assumptions.push_back({.kind = "status",
                                       .doubt = says + "so they may not have meant to hand this in.",
                                       .remedy = "To leave it out, set their total with the override `mark`.",
                                       .confirming = "grade it",
                                       .others = {{.late_percent = 100}},
                                       .is_of_total = true});
    } else if (!student.submitted && student.assumptions.empty()) {
        student.assumptions.push_back({"status", "", says + "but no work of theirs is among the submissions.",
                                       "Download the submissions again.", "give a zero"});
    }
}

}  // namespace

void apply_moodle_status(const std::vector<RosterRow>& rows, const TimeZone& zone, std::vector<Student>& students) {
    std::vector<std::pair<Student*, std::string>> states;
    std::vector<std::string> with_work;
    std::vector<std::string> without_work;
    for (const auto& [place, index] : match_with_roster(students, rows).row_by_submitter) {
        const RosterRow& row = rows[index];
        Student& student = students[place];
        // A group may have a student's number.
        const bool is_a_group = student.name != student.id && !could_be_one_person({student.name, row.student.name}) &&
                                (student.is_moodle_group_work || !row.student.group.empty());
        if (!row.student.identities.contains("moodle") || is_a_group) continue;
        apply_times(row, zone, student);
        states.emplace_back(&student, state_in(row));
        (student.submitted ? with_work : without_work).push_back(state_in(row));
    }
    const std::string handed_in = usual_state(with_work);
    std::erase(without_work, handed_in);
    const std::string absent = usual_state(without_work);
    // One student alone does not show what is usual.
    for (const auto& [student, state] : states)
        doubt_state(state, with_work.size() > 1 && state == (student->submitted ? handed_in : absent), *student);
}

}  // namespace cugrade
