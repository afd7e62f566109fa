#include "grader/instructor/marks/student_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "grader/instructor/marks/earlier_runs.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr const char* kGone = "gone";  // As the total of a student who has left.

constexpr std::pair<std::string MarkInputs::*, const char*> kCausesOfChange[] = {
    {&MarkInputs::file, "the file changed"},
    {&MarkInputs::spec, "the spec changed"},
    {&MarkInputs::hidden, "the hidden cases changed"},
    {&MarkInputs::seed, "the seed changed"},
    {&MarkInputs::outcome, "it was judged again"},
    {&MarkInputs::points, "the policy's points changed"},
    {&MarkInputs::keeping, "keeping the higher mark was turned on or off"},
    {&MarkInputs::overrides, "an override changed"},
    {&MarkInputs::lateness, "the late penalty changed"},
    {&MarkInputs::parts, "an exercise's mark changed"},
    {&MarkInputs::held, "a question about it came up or was decided"},
};

std::string cause_of_new_mark(const MarkInputs& before, const MarkInputs& after, const std::string& judges_cause) {
    std::vector<std::string> causes;
    for (const auto& [input, cause] : kCausesOfChange) {
        if ((before.*input).empty() || (after.*input).empty() || before.*input == after.*input) continue;
        // These two follow from any cause before them.
        if (!causes.empty() && (input == &MarkInputs::outcome || input == &MarkInputs::held)) continue;
        causes.emplace_back(input == &MarkInputs::outcome && !judges_cause.empty() ? judges_cause : cause);
    }
    return causes.empty() ? "cugrade changed" : join(causes, "; ");
}

std::string override_digest(const Override& entry) {
    const bool has_text_value = entry.action == Override::Action::File || entry.action == Override::Action::Time;
    return short_digest({entry.exercise, std::to_string(static_cast<int>(entry.action)),
                         has_text_value ? entry.value : points_text(entry.points), entry.reason});
}

// Whether another file would make it wrong. An excuse, or points for something else, holds for any file.
bool depends_on_the_work(const Override& entry) {
    using enum Override::Action;
    return entry.action == Mark || entry.action == Time ||
           (!entry.exercise.empty() && (entry.action == File || entry.action == Points));
}

std::string digest_of_files(const Student& student) {
    std::vector<std::string> parts;
    for (const auto& [exercise, file] : student.files) parts.insert(parts.end(), {exercise, file.sha256});
    return short_digest(parts);
}

// The same files under a time that the instructor has corrected are no other submission.
bool is_same_submission(const PastSubmission& earlier, const Student& student) {
    return earlier.time == student.submitted_at || (student.has_typed_time && earlier.work == digest_of_files(student));
}

// Lists a change if there is one.
void record_mark(StudentHistory& self, const std::string& id, PastMark now, const std::string& judges_cause,
                 bool is_kept) {
    std::vector<std::string> digests;
    for (const Override* entry : overrides_of_part(self.overrides, id == kTotal ? "" : id))
        digests.push_back(override_digest(*entry));
    now.inputs.overrides = short_digest(digests);
    now.inputs.keeping = self.policy.keep_higher ? "on" : "off";
    PastMark& last = self.past.marks[id];
    if (!last.shown.empty() && (last.shown != now.shown || (is_kept && last.judged != now.judged))) {
        std::string cause = last.shown == kGone ? "they are among the submissions again"
                                                : cause_of_new_mark(last.inputs, now.inputs, judges_cause);
        if (is_kept) cause += "; the higher mark is kept, in place of " + now.judged;
        self.history.changes.push_back({self.regrade, self.student.id, id, last.shown, now.shown, cause});
    }
    now.best_share = std::max(now.best_share, last.best_share);
    now.work = last.work;
    now.versions = std::move(last.versions);
    last = std::move(now);
}

}  // namespace

std::string override_key(const std::string& student, const Override& entry) {
    return short_digest({student, override_digest(entry)});
}

std::vector<Assumption> StudentHistory::assumptions_about_overrides() {
    std::vector<Assumption> assumptions;
    for (const Override* entry : overrides) {
        if (!depends_on_the_work(*entry)) continue;
        PastOverride& then = history.overrides[override_key(student.id, *entry)];
        std::string changed_part;
        for (size_t part = 0; part < policy.part_count() && student.submitted; ++part) {
            const std::string id = policy.part(part).id;
            if (!entry->exercise.empty() && entry->exercise != id) continue;
            const std::string now = digest_of_own_work(student, policy, part, overrides);
            const std::string& last = past.marks[id].handed_in;
            if (then.work.try_emplace(id, last.empty() ? now : last).first->second != now) changed_part = id;
        }
        if (then.maximum == 0 && entry->action == Override::Action::Mark) {
            // A mark above the last run's maximum can only be meant for the new one.
            const double last = past.marks[entry->exercise.empty() ? kTotal : entry->exercise].maximum;
            then.maximum = last > 0 && entry->points <= last ? last : entry->maximum;
        }
        if (!is_in_effect(*entry, overrides)) continue;
        if (!changed_part.empty()) {
            assumptions.push_back(
                {.kind = "override",
                 .exercise = entry->exercise,
                 .doubt = fmt::format("Their work for {} has changed since {} was added.", changed_part, entry->place),
                 .remedy = "Remove the row, or change its reason to keep it.",
                 .is_of_total = true});
        }
        if (then.maximum > 0 && then.maximum != entry->maximum && entry->points > 0 && !entry->value.ends_with('%')) {
            assumptions.push_back(
                {.kind = "override",
                 .exercise = entry->exercise,
                 .doubt = fmt::format("Their mark of {} was given out of {}, but the maximum is now {}.", entry->value,
                                      points_text(then.maximum), points_text(entry->maximum)),
                 .remedy = "Change the value in " + entry->place + "; it may be a share, such as 75%.",
                 .confirming = "keep it",
                 .is_of_total = true});
        }
    }
    return assumptions;
}

bool StudentHistory::is_confirmed(const std::string& hold_digest, const std::string& part, std::string& message) {
    holds[part] += hold_digest + " ";
    std::string why_not;
    for (const Override* entry : overrides_of_part(overrides, part)) {
        if (entry->action != Override::Action::Confirm) continue;
        const auto then = history.overrides.find(override_key(student.id, *entry));
        const bool is_new = then == history.overrides.end();
        // With no hold before it, as in a new folder, it is for those of this run.
        if (is_new && !past.holds.contains(part)) return true;
        if (contains(is_new ? past.holds.at(part) : then->second.holds, hold_digest)) return true;
        why_not = " " + entry->place + " was for other work or another question; change its reason to use it for this.";
    }
    message += why_not;
    return false;
}

std::optional<PastSubmission> StudentHistory::submission_to_keep() const {
    std::optional<PastSubmission> best;
    for (const PastSubmission& earlier : past.submissions) {
        const bool counts =
            policy.keep_higher && earlier.time < student.submitted_at && !is_same_submission(earlier, student);
        if (counts && (!best || earlier.share > best->share)) best = earlier;
    }
    return best;
}

void StudentHistory::record_part(size_t part, const Mark& mark, PastMark now, const std::string& judges_cause) {
    const MarkedPart marked = policy.part(part);
    now.shown = mark.text();
    now.maximum = marked.max_points;
    now.handed_in = past.marks[marked.id].handed_in;
    // A run that lacks their work shows the instructor nothing new to write an override for.
    if (student.submitted || past.marks[marked.id].shown.empty())
        now.handed_in = digest_of_own_work(student, policy, part, overrides);
    now.inputs.points = short_digest({points_text(marked.max_points), policy.timing_counts ? "timed" : ""});
    record_mark(*this, marked.id, std::move(now), judges_cause, mark.kept);
}

void StudentHistory::record_total(const StudentMarks& marked, double late_percent, std::optional<double> earned) {
    for (size_t part = 0; part < policy.part_count() + (policy.is_narrowed() ? 0 : 1); ++part) {
        const std::string id = part < policy.part_count() ? policy.part(part).id : "";
        for (const Override* entry : overrides_of_part(overrides, id)) {
            const PastOverride then{.holds = past.holds.contains(id) ? past.holds.at(id) : holds[id]};
            if (entry->action == Override::Action::Confirm)
                history.overrides.emplace(override_key(student.id, *entry), then);
        }
        past.holds.erase(id);
        if (!holds[id].empty()) past.holds[id] = holds[id];
    }
    if (policy.is_narrowed()) return;
    const double maximum = policy.max_total();
    if (earned && student.submitted_at && policy.deadline && maximum > 0) {
        std::erase_if(past.submissions, [&](const PastSubmission& one) { return is_same_submission(one, student); });
        past.submissions.push_back({*student.submitted_at, *earned / maximum, digest_of_files(student)});
    }
    std::vector<std::string> parts;
    for (const Mark& mark : marked.marks) parts.push_back(mark.text());
    const MarkInputs inputs{.points = points_text(maximum),
                            .lateness = points_text(late_percent),
                            .parts = short_digest(parts),
                            .held = marked.is_held ? "yes" : "no"};
    record_mark(*this, kTotal, {.shown = marked.total_text(), .maximum = maximum, .inputs = inputs}, "", false);
}

void record_departures(History& history, const std::vector<StudentMarks>& students, int regrade) {
    std::set<std::string_view> present;
    for (const StudentMarks& marked : students) present.insert(marked.student.id);
    for (auto& [id, past] : history.students) {
        if (present.contains(id)) continue;
        past.has_handed_in = false;
        if (const std::string total = std::exchange(past.marks[kTotal].shown, kGone); !total.empty() && total != kGone)
            history.changes.push_back({regrade, id, kTotal, total, kGone, "they are no longer among the submissions"});
    }
}

}  // namespace cugrade
