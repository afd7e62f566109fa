// Marks each student in turn, and sets the marks beside those of earlier runs.
#include "grader/gradebook/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "grader/console/parallel.hpp"
#include "grader/gradebook/arithmetic.hpp"
#include "grader/gradebook/history.hpp"
#include "grader/gradebook/notices.hpp"
#include "grader/intake/csv.hpp"

namespace cugrade {
namespace {

constexpr const char* kGone = "gone";

std::string override_digest(const Override& entry) {
    return short_digest({entry.exercise, std::to_string(static_cast<int>(entry.action)),
                         entry.file.empty() ? points_text(entry.points) : entry.value, entry.reason});
}

std::string decisions_digest(const Decisions& decisions) {
    std::vector<std::string> parts;
    for (const Override* entry : decisions) parts.push_back(override_digest(*entry));
    return short_digest(parts);
}

// As much of a judgement as the marks and the history need.
struct Gist {
    Mark mark;
    double share = 0;  // Of the exercise's points.
    std::string cause;
    Grounds grounds = {{Ground::File, "none"}};
};

class Marker {
public:
    Marker(ClassMarks& marks, History& history, const DecisionBook& book)
        : marks_(marks),
          policy_(marks.policy),
          history_(history),
          book_(book),
          regrade_(history.changes.empty() ? 1 : history.changes.back().regrade + 1) {
        for (const AssignedExercise& assigned : policy_.exercises)
            spec_digests_.push_back(short_digest({read_file(assigned.spec.file)}));
    }

    // Judgements are slow to read, so several cores fetch them, for some students at a time.
    void mark_all(const std::vector<Lateness>& lateness) {
        constexpr size_t kBatch = 64;
        std::vector<StudentMarks>& students = marks_.students;
        for (size_t first = 0; first < students.size(); first += kBatch) {
            std::vector<std::vector<Gist>> gists(std::min(kBatch, students.size() - first));
            in_parallel(gists.size(), kMostJudgementsAtOnce, [&](size_t place) {
                for (size_t index = 0; index < policy_.exercises.size(); ++index)
                    gists[place].push_back(gist_of(students[first + place].student, index));
            });
            for (size_t place = 0; place < gists.size(); ++place)
                mark_student(students[first + place], gists[place], lateness[first + place]);
        }
        record_departures();
    }

private:
    Gist gist_of(const Student& student, size_t index) const {
        const AssignedExercise& assigned = policy_.exercises[index];
        const std::string& id = assigned.exercise.id;
        if (std::find(student.undecided.begin(), student.undecided.end(), id) != student.undecided.end()) {
            return {.mark = {.state = Mark::State::Flagged, .problem = "No file could be taken for certain."},
                    .grounds = {{Ground::File, "undecided"}}};
        }
        if (!student.files.contains(id)) return {};
        const Judgement judgement = marks_.judgement_of(student, assigned.exercise);
        const ExerciseResult& result = judgement.result;
        Gist gist{mark_of(result, assigned, policy_), shares_of(result, assigned, policy_).earned, judgement.cause};
        if (result.verdict == Verdict::Error) gist.mark.problem += "\nTo see it again: " + judgement.reproduce;
        gist.grounds = {{Ground::File, short_digest({student.files.at(id).sha256})},
                        {Ground::Spec, spec_digests_[index]},
                        {Ground::HiddenCases, short_digest({assigned.hidden_digest})},
                        {Ground::Seed, short_digest({std::to_string(result.seed)})},
                        {Ground::Outcome, fmt::format("{} {}", name_of(result.verdict), points_text(result.score))}};
        return gist;
    }

    std::string handed_in_digest(const Student& student, const std::string& exercise) const {
        for (const Override* entry : book_.of(student, exercise)) {
            if (entry->replaced.contains(student.id)) return short_digest({entry->replaced.at(student.id)});
        }
        return short_digest({student.files.contains(exercise) ? student.files.at(exercise).sha256 : ""});
    }

    // A new override is taken to be for the file of the last run, whose report the instructor was reading.
    void check_file_is_the_same(const Override& entry, const Student& student, const std::string& exercise) {
        const std::string now = handed_in_digest(student, exercise);
        const std::map<std::string, PastMark>& past = history_.marks[student.id];
        const std::string& then =
            history_.overrides[short_digest({student.id, override_digest(entry)})]
                .try_emplace(exercise, past.contains(exercise) ? past.at(exercise).handed_in : now)
                .first->second;
        if (then == now) return;
        marks_.notices.push_back(notice_of(
            entry, student.id,
            fmt::format("still applies, but their file for {} has changed since it was made. Remove the row, or "
                        "reword its reason to confirm it.",
                        exercise)));
    }

    Mark mark_exercise(const Student& student, const AssignedExercise& assigned, const Gist& gist) {
        const std::string& id = assigned.exercise.id;
        const Decisions decisions = book_.of(student, id);
        for (const Decisions& some : {decisions, book_.of(student, "")}) {
            for (const Override* entry : some) check_file_is_the_same(*entry, student, id);
        }
        const std::map<std::string, PastMark>& past = history_.marks[student.id];
        PastMark now{.handed_in = handed_in_digest(student, id),
                     .best_share = std::max(gist.share, past.contains(id) ? past.at(id).best_share : 0),
                     .grounds = gist.grounds};
        Mark mark = gist.mark;
        now.judged = mark.text();
        if (policy_.keep_higher) keep_if_higher(mark, now.best_share * assigned.max_points);
        apply_overrides(mark, decisions);
        now.shown = mark.text();
        now.grounds[Ground::Points] =
            short_digest({points_text(assigned.max_points), policy_.timing_counts ? "timed" : ""});
        now.grounds[Ground::Keeping] = policy_.keep_higher ? "on" : "off";
        now.grounds[Ground::Overrides] = decisions_digest(decisions);
        record(student.id, id, std::move(now), gist.cause, mark.kept);
        return mark;
    }

    // The most that work handed in before theirs has earned.
    double total_to_keep(const Student& student) const {
        const auto earlier = history_.submissions.find(student.id);
        if (!policy_.keep_higher || earlier == history_.submissions.end()) return 0;
        double share = 0;
        for (const auto& [time, earned] : earlier->second) {
            if (time < student.submitted_at) share = std::max(share, earned);
        }
        return share * policy_.max_total();
    }

    void mark_student(StudentMarks& marked, const std::vector<Gist>& gists, const Lateness& lateness) {
        const Student& student = marked.student;
        std::vector<std::string> parts;
        marked.marks.reserve(gists.size());
        for (size_t index = 0; index < gists.size(); ++index)
            parts.push_back(
                marked.marks.emplace_back(mark_exercise(student, policy_.exercises[index], gists[index])).text());
        const Decisions decisions = book_.of(student, "");
        const std::optional<double> earned = add_up(marked, policy_, lateness, decisions, total_to_keep(student));
        if (policy_.is_narrowed()) return;
        if (earned && student.submitted_at && policy_.deadline && policy_.max_total() > 0)
            history_.submissions[student.id][*student.submitted_at] = *earned / policy_.max_total();
        record(student.id, kTotal,
               {.shown = marked.total_text(),
                .grounds = {{Ground::Points, points_text(policy_.max_total())},
                            {Ground::Overrides, decisions_digest(decisions)},
                            {Ground::Lateness, points_text(lateness.percent)},
                            {Ground::Keeping, policy_.keep_higher ? "on" : "off"},
                            {Ground::Parts, short_digest(parts)}}});
    }

    void record(const std::string& student, const std::string& exercise, PastMark now,
                const std::string& judges_cause = "", bool is_kept = false) {
        const auto [entry, is_first] = history_.marks[student].try_emplace(exercise);
        PastMark& past = entry->second;
        if (!is_first && (past.shown != now.shown || (is_kept && past.judged != now.judged))) {
            std::string cause = past.shown == kGone ? "they are among the submissions again"
                                                    : changed_grounds(past.grounds, now.grounds, judges_cause);
            if (is_kept) cause += fmt::format("; the higher mark is kept, in place of {}", now.judged);
            history_.changes.push_back({regrade_, student, exercise, past.shown, now.shown, cause});
        }
        past = std::move(now);
    }

    // Their best marks stay, in case they come back.
    void record_departures() {
        std::set<std::string_view> present;
        for (const StudentMarks& marked : marks_.students) present.insert(marked.student.id);
        for (auto& [student, marks] : history_.marks) {
            const auto total = marks.find(kTotal);
            if (present.contains(student) || total == marks.end() || total->second.shown == kGone) continue;
            history_.changes.push_back({regrade_, student, kTotal, std::exchange(total->second.shown, kGone), kGone,
                                        "they are no longer among the submissions"});
        }
    }

    ClassMarks& marks_;
    const Policy& policy_;
    History& history_;
    const DecisionBook& book_;
    const int regrade_;
    std::vector<std::string> spec_digests_;
};

}  // namespace

std::string points_text(double points) { return number_cell(points, {}); }

std::string Mark::text() const {
    return has_number() ? points_text(points) : state == State::Excused ? "excused" : "flagged";
}

std::string StudentMarks::total_text() const { return total ? points_text(*total) : excused ? "excused" : "flagged"; }

ClassMarks mark_class(const Policy& policy, const std::vector<Override>& overrides, Intake intake,
                      const Judgements& judgement_of, const fs::path& folder) {
    ClassMarks marks{.policy = policy, .judgement_of = judgement_of};
    History history = load_history(folder);
    follow_new_names(history, intake.students);
    const size_t old_changes = history.changes.size();
    const std::vector<Lateness> lateness = lateness_of(intake.students, policy, marks.notices);
    const DecisionBook book(overrides, intake.students, marks.notices);
    marks.students.reserve(intake.students.size());
    for (Student& student : std::exchange(intake.students, {})) marks.students.push_back({std::move(student)});
    Marker(marks, history, book).mark_all(lateness);
    add_notices(marks, std::move(intake.notices));
    // Before any mark is published, so that a run that is killed in between cannot lose one that was seen.
    save_history(history, folder);
    marks.changes = std::move(history.changes);
    marks.new_changes = marks.changes.size() - old_changes;
    return marks;
}

}  // namespace cugrade
