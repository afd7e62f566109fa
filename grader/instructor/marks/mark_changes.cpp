// Records a run's marks in the history, and lists each change with its cause.
#include <utility>

#include "grader/instructor/marks/marking.hpp"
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

// The same files under a time that the instructor has corrected are no other submission.
bool is_same_submission(const PastSubmission& earlier, const Student& student) {
    return earlier.time == student.submitted_at || (student.has_typed_time && earlier.work == digest_of_files(student));
}

void record_mark(StudentMarking& marking, const std::string& id, PastMark now, const std::string& judges_cause = "",
                 bool is_kept = false) {
    std::vector<std::string> digests;
    for (const Override* entry : overrides_of_part(marking.overrides, id == kTotal ? "" : id))
        digests.push_back(override_digest(*entry));
    for (const Override* entry : overrides_of_part(marking.overrides, "")) {
        if (id != kTotal && entry->action == Override::Action::Excused) digests.push_back(override_digest(*entry));
    }
    now.inputs.overrides = short_digest(digests);
    now.inputs.keeping = marking.policy.keep_higher ? "on" : "off";
    PastMark& last = marking.past.marks[id];
    if (!last.shown.empty() && (last.shown != now.shown || (is_kept && last.judged != now.judged))) {
        std::string cause = last.shown == kGone ? "they are among the submissions again"
                                                : cause_of_new_mark(last.inputs, now.inputs, judges_cause);
        if (is_kept) cause += "; the higher mark is kept, in place of " + now.judged;
        marking.history.changes.push_back({0, marking.student.id, id, last.shown, now.shown, cause});
    }
    // A run that lacks their work shows the instructor nothing new to write an override for.
    if (!marking.student.submitted && !last.shown.empty()) now.handed_in = last.handed_in;
    now.best_share = std::max(now.best_share, last.best_share);
    now.work = last.work;
    now.versions = std::move(last.versions);
    last = std::move(now);
}

void record_holds(StudentMarking& marking, const std::string& part) {
    std::map<std::string, std::string>& last = marking.past.holds;
    const std::string& now = marking.hold_digests[part];
    for (const Override* entry : overrides_of_part(marking.overrides, part)) {
        if (entry->action != Override::Action::Confirm) continue;
        const PastOverride then{.holds = last.contains(part) ? last.at(part) : now};
        marking.history.overrides.emplace(override_key(marking.student.id, *entry), then);
    }
    last.erase(part);
    if (!now.empty()) last[part] = now;
}

}  // namespace

std::string digest_of_files(const Student& student) {
    std::vector<std::string> parts;
    for (const auto& [exercise, file] : student.files) parts.insert(parts.end(), {exercise, file.sha256});
    return short_digest(parts);
}

PastSubmission submission_to_keep(const StudentMarking& marking) {
    PastSubmission best;
    for (const PastSubmission& one : marking.past.submissions) {
        const bool is_earlier = one.time < marking.student.submitted_at && !is_same_submission(one, marking.student);
        if (marking.policy.keep_higher && is_earlier && one.share > best.share) best = one;
    }
    return best;
}

void record_marks(StudentMarking& marking, std::optional<double> earned) {
    const StudentMarks& marked = marking.marked;
    const Policy& policy = marking.policy;
    std::vector<std::string> shown;
    for (size_t index = 0; index < policy.part_count(); ++index) {
        const MarkedPart part = policy.part(index);
        const JudgedPart& judged = marking.judged[index];
        const bool is_sure = !marking.unsure.contains(index);
        shown.push_back(marked.marks[index].text());
        PastMark now{
            shown.back(),    judged.mark.text(), digest_of_own_work(marking, index), is_sure ? judged.share : 0,
            part.max_points, judged.inputs};
        now.inputs.points = short_digest({points_text(part.max_points), policy.timing_counts ? "timed" : ""});
        now.inputs.held = is_sure ? "no" : "yes";
        record_mark(marking, part.id, std::move(now), judged.cause, marked.marks[index].kept);
        record_holds(marking, part.id);
    }
    if (policy.is_narrowed()) return;
    const double maximum = policy.max_total();
    const MarkInputs inputs{.points = points_text(maximum),
                            .lateness = points_text(marking.lateness.percent),
                            .parts = short_digest(shown),
                            .held = marked.is_held ? "yes" : "no"};
    record_mark(marking, kTotal, {.shown = marked.total_text(), .maximum = maximum, .inputs = inputs});
    record_holds(marking, "");
    if (marked.total) marking.past.typed_marks.clear();
    if (!earned || !marked.student.submitted_at || !policy.deadline || maximum <= 0) return;
    std::erase_if(marking.past.submissions, [&](const auto& one) { return is_same_submission(one, marked.student); });
    marking.past.submissions.push_back(
        {*marked.student.submitted_at, *earned / maximum, digest_of_files(marked.student)});
}

void record_departures(History& history, const std::vector<StudentMarks>& students) {
    std::set<std::string_view> present;
    for (const StudentMarks& marked : students) present.insert(marked.student.id);
    for (auto& [id, past] : history.students) {
        if (present.contains(id)) continue;
        past.has_handed_in = false;
        if (const std::string total = std::exchange(past.marks[kTotal].shown, kGone); !total.empty() && total != kGone)
            history.changes.push_back({0, id, kTotal, total, kGone, "they are no longer among the submissions"});
    }
}

}  // namespace cugrade
