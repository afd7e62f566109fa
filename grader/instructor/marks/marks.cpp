// Marks each student, holds back the totals that are not sure, and sets the marks beside those of earlier runs.
#include "grader/instructor/marks/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "grader/console/parallel.hpp"
#include "grader/instructor/marks/arithmetic.hpp"
#include "grader/instructor/marks/class_doubts.hpp"
#include "grader/instructor/marks/earlier_runs.hpp"
#include "grader/instructor/marks/holds.hpp"
#include "grader/instructor/marks/notices.hpp"
#include "grader/instructor/marks/student_history.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "grader/judge/weights.hpp"

namespace cugrade {
namespace {

// As much of a result as the marks and the history need.
struct Gist {
    Mark mark;
    double share = 0;  // Of the exercise's points.
    std::string cause;
    Grounds grounds = {{Ground::File, "none"}};
};

class Marker {
public:
    Marker(ClassMarks& marks, History& history, const DecisionBook& book)
        : marks_(marks), policy_(marks.policy), history_(history), book_(book), regrade_(history.next_regrade()) {
        for (const AssignedExercise& assigned : policy_.exercises)
            spec_digests_.push_back(short_digest({read_file(assigned.spec.file)}));
    }

    void mark_all(const std::vector<Lateness>& lateness) {
        std::vector<StudentMarks>& students = marks_.students;
        for (const StudentMarks& marked : students) history_.marks.try_emplace(marked.student.id);
        std::vector<std::vector<Gist>> gists(students.size());
        // Results are slow to read, so several cores fetch them.
        in_parallel(students.size(), kMostResultsAtOnce,
                    [&](size_t place) { gists[place] = mark_parts(students[place]); });
        const ClassDoubts doubts(marks_, book_);
        for (size_t place = 0; place < students.size(); ++place)
            conclude(students[place], std::exchange(gists[place], {}), lateness[place], doubts);
        for (const auto& [question, count] : held_by_question_) {
            marks_.notices.push_back({question.first, "", "",
                                      fmt::format("{} This holds back {}.", question.second, count_of(count, "total")),
                                      true});
        }
        record_departures(history_, students, regrade_);
    }

private:
    Gist gist_of(const Student& student, size_t part, const HandedIn& file) const {
        const AssignedExercise& assigned = policy_.exercises[part];
        const FileResult file_result = marks_.result_of(student, assigned.exercise, file);
        const ExerciseResult& result = file_result.result;
        Gist gist{mark_of(result, assigned, policy_), shares_of(result, assigned.spec, policy_.timing_counts).earned,
                  file_result.cause};
        if (result.verdict == Verdict::Error) gist.mark.problem += "\nTo see it again: " + file_result.reproduce;
        gist.grounds = {{Ground::File, short_digest({file.sha256})},
                        {Ground::Spec, spec_digests_[part]},
                        {Ground::HiddenCases, short_digest({assigned.hidden_digest})},
                        {Ground::Seed, short_digest({std::to_string(result.seed)})},
                        {Ground::Outcome, fmt::format("{} {}", name_of(result.verdict), points_text(result.score))}};
        return gist;
    }

    Mark with_decisions(Mark mark, const Student& student, size_t part) const {
        const MarkedPart marked = policy_.part(part);
        const std::map<std::string, PastMark>& past = history_.marks.at(student.id);
        if (policy_.keep_higher && past.contains(marked.id))
            keep_if_higher(mark, past.at(marked.id).best_share * marked.max_points);
        apply_overrides(mark, book_.of(student, marked.id), student.id);
        return mark;
    }

    // The marks of the assumed reading.
    std::vector<Gist> mark_parts(StudentMarks& marked) const {
        const Student& student = marked.student;
        std::vector<Gist> gists(policy_.part_count());
        bool has_work = student.submitted;
        marked.marks.reserve(gists.size());
        for (size_t part = 0; part < gists.size(); ++part) {
            if (part >= policy_.exercises.size()) {
                gists[part] = {.mark = {.state = has_work ? Mark::State::Flagged : Mark::State::Missing,
                                        .problem = "No one has marked it yet."},
                               .grounds = {}};
            } else if (const auto file = student.files.find(policy_.part(part).id); file != student.files.end()) {
                gists[part] = gist_of(student, part, file->second);
            }
            has_work =
                marked.marks.emplace_back(with_decisions(gists[part].mark, student, part)).points > 0 || has_work;
        }
        return gists;
    }

    void consider(const Assumption& assumption, StudentMarks& marked, const Lateness& lateness, StudentHistory& past,
                  std::set<size_t>& unsure) {
        const Student& student = marked.student;
        const MarkWithFile mark_with = [&](size_t part, const HandedIn& file) {
            return with_decisions(gist_of(student, part, file).mark, student, part);
        };
        const std::optional<Hold> hold = hold_for(assumption, marked, policy_, lateness, mark_with);
        if (!hold) return;
        std::string message = hold->message;
        if (!assumption.confirming.empty() && past.is_confirmed(*hold, assumption.exercise, message)) return;
        marked.is_held = true;
        unsure.insert(hold->parts.begin(), hold->parts.end());
        if (assumption.is_of_class)
            ++held_by_question_[{assumption.kind, message}];
        else
            marks_.notices.push_back({assumption.kind, student.id, assumption.exercise, message, true});
    }

    void conclude(StudentMarks& marked, const std::vector<Gist>& gists, const Lateness& lateness,
                  const ClassDoubts& doubts) {
        StudentHistory past(history_, marked.student, policy_, book_, regrade_);
        const Decisions decisions = book_.of(marked.student, "");
        const Override* ruling = ruling_among(decisions);
        std::set<size_t> unsure;
        const auto consider_all = [&](const std::vector<Assumption>& assumptions) {
            for (const Assumption& assumption : assumptions) consider(assumption, marked, lateness, past, unsure);
        };
        if (ruling == nullptr) {
            consider_all(marked.student.assumptions);
            if (unsure.empty()) consider_all(doubts_about_lost_work(marked, policy_, past.marks()));
            consider_all(lateness.assumptions);
            consider_all(doubts.about_marks(marked));
        }
        consider_all(past.doubts_about_overrides());

        const double total_to_keep = past.total_to_keep();
        StudentMarks trial = marked;
        add_up(trial, policy_, lateness, decisions, total_to_keep);
        if (trial.is_penalty_reduced) consider_all(past.doubts_about_kept_total());
        if (trial.total && trial.is_complete() && ruling == nullptr) {
            if (const auto doubt = doubts.about_cell(marked.student, *trial.total, past.gradebook_shares()))
                consider_all({*doubt});
        }
        for (const size_t part : unsure)
            marked.marks[part] = {.state = Mark::State::Flagged, .problem = "It waits for your decision."};
        const std::optional<double> earned = add_up(marked, policy_, lateness, decisions, total_to_keep);

        for (size_t part = 0; part < gists.size(); ++part) {
            const Gist& gist = gists[part];
            const bool is_sure = !unsure.contains(part);
            past.record_part(
                part, marked.marks[part],
                {.judged = gist.mark.text(), .best_share = is_sure ? gist.share : 0, .grounds = gist.grounds}, is_sure,
                gist.cause);
        }
        past.record_total(marked, lateness.percent, earned, doubts.share_in_cell(marked.student));
    }

    ClassMarks& marks_;
    const Policy& policy_;
    History& history_;
    const DecisionBook& book_;
    const int regrade_;
    std::vector<std::string> spec_digests_;
    std::map<std::pair<std::string, std::string>, size_t> held_by_question_;  // By kind and message.
};

}  // namespace

std::string points_text(double points) { return number_cell(points, {}); }

std::string Mark::text() const {
    return has_number() ? points_text(points) : state == State::Excused ? "excused" : "flagged";
}

std::string StudentMarks::total_text() const { return total ? points_text(*total) : excused ? "excused" : "flagged"; }

ClassMarks mark_class(const Policy& policy, const std::vector<Override>& overrides, Intake intake,
                      const ResultLookup& result_of, const fs::path& folder) {
    ClassMarks marks{.policy = policy, .result_of = result_of};
    History history = load_history(folder);
    follow_new_names(history, intake.students);
    if (policy.has_title) history.title = policy.title;
    const size_t old_changes = history.changes.size();
    const std::vector<Lateness> lateness = lateness_of(intake.students, policy, marks.notices);
    const DecisionBook book(overrides, intake.students, history, marks.notices);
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
