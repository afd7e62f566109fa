// Marks each student, holds back the totals that are not sure, and sets the marks beside those of earlier runs.
#include "grader/instructor/marks/marks.hpp"

#include <fmt/core.h>

#include <deque>
#include <utility>

#include "grader/console/parallel.hpp"
#include "grader/instructor/marks/arithmetic.hpp"
#include "grader/instructor/marks/class_assumptions.hpp"
#include "grader/instructor/marks/earlier_runs.hpp"
#include "grader/instructor/marks/holds.hpp"
#include "grader/instructor/marks/notices.hpp"
#include "grader/instructor/marks/output_files.hpp"
#include "grader/instructor/marks/student_history.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// As much of a file's result as the marks and the history need.
struct JudgedPart {
    Mark mark;         // Before keep_higher and overrides.
    double share = 0;  // Of the exercise's points.
    std::string cause;
    MarkInputs inputs;
};

// What is the same for all students.
struct ClassMarking {
    ClassMarks& marks;
    History& history;
    const fs::path& folder;
    int regrade = history.changes.empty() ? 1 : history.changes.back().regrade + 1;
    std::vector<std::string> spec_digests;
    Gradebook gradebook;                                                // Empty if this run fills in none.
    std::map<std::pair<std::string, std::string>, size_t> class_holds;  // How many totals, by kind and message.
};

class StudentMarking {
public:
    StudentMarking(ClassMarking& of_class, StudentMarks& marked, OverrideList overrides, Lateness lateness)
        : class_(of_class), marked_(marked), overrides_(std::move(overrides)), lateness_(std::move(lateness)) {}

    // The marks of the assumed reading. Several students can do this at once.
    void mark_parts() {
        bool has_work = student_.submitted || !student_.documents.empty();
        for (size_t part = 0; part < policy_.part_count(); ++part) {
            JudgedPart judged{.inputs = {.file = part < policy_.exercises.size() ? "none" : ""}};
            if (const auto file = student_.files.find(policy_.part(part).id); file != student_.files.end())
                judged = judge(part, file->second);
            if (part >= policy_.exercises.size() && has_work)
                judged.mark = {.state = Mark::State::Flagged, .problem = "No one has marked it yet."};
            has_work |= marked_.marks.emplace_back(final_mark(judged.mark, part)).points > 0;
            judged_.push_back(std::move(judged));
        }
    }

    void add_up_and_record(const std::vector<Assumption>& from_class) {
        StudentHistory history{class_.history, past_, student_, policy_, overrides_, class_.regrade};
        const bool is_total_set = override_setting_mark(overrides_, "") != nullptr;
        const auto from_history = compare_with_earlier_work(marked_, policy_, overrides_, lateness_, past_);
        if (!is_total_set) {
            for (const auto& some : {student_.assumptions, from_history, lateness_.assumptions, from_class})
                check(some, history);
        }
        check(history.assumptions_about_overrides(), history);
        check(contradictions_among(overrides_, student_, class_.marks.notices), history);

        // The other assumptions depend on what the total would be.
        const std::optional<PastSubmission> kept = history.submission_to_keep();
        const double kept_total = kept ? kept->share * policy_.max_total() : 0;
        StudentMarks trial = marked_;
        add_up(trial, policy_, lateness_, overrides_, kept_total);
        if (trial.is_penalty_reduced && kept->work.empty() && student_.has_typed_time)
            check({about_time(*kept)}, history);
        const bool can_upload = trial.total && trial.is_complete() && !policy_.is_narrowed() && policy_.max_total() > 0;
        const double share = can_upload ? *trial.total / policy_.max_total() : 0;
        if (can_upload && !is_total_set)
            check(assumptions_about_cell(class_.gradebook, student_, share, past_.gradebook_shares), history);
        if (trial.total && !policy_.is_narrowed()) check(assumptions_about_typed_marks(trial, policy_, past_), history);

        for (const size_t part : unsure_)
            marked_.marks[part] = {.state = Mark::State::Flagged, .problem = "It waits for your decision."};
        const std::optional<double> earned = add_up(marked_, policy_, lateness_, overrides_, kept_total);
        report_holds();
        record(history, earned);
        if (!can_upload || marked_.is_held) return;
        past_.gradebook_shares.insert({share, class_.gradebook.entered_share(student_).value_or(share)});
    }

private:
    JudgedPart judge(size_t part, const HandedIn& file) const {
        const AssignedExercise& assigned = policy_.exercises[part];
        const FileResult file_result = class_.marks.result_of(student_, assigned.exercise, file);
        const ExerciseResult& result = file_result.result;
        Mark mark = mark_of(result, assigned, policy_);
        if (result.verdict == Verdict::Error) mark.problem += "\nTo see it again: " + file_result.reproduce;
        return {mark,
                shares_of(result, assigned.spec, policy_.timing_counts).earned,
                file_result.cause,
                {.file = short_digest({file.sha256}),
                 .spec = class_.spec_digests[part],
                 .hidden = short_digest({assigned.hidden_digest}),
                 .seed = short_digest({std::to_string(result.seed)}),
                 .outcome = fmt::format("{} {}", name_of(result.verdict), points_text(result.score))}};
    }

    Mark final_mark(Mark mark, size_t index) const {
        const MarkedPart part = policy_.part(index);
        if (policy_.keep_higher) keep_if_higher(mark, past_.marks[part.id].best_share * part.max_points);
        apply_overrides(mark, student_.id, part.id, overrides_);
        return mark;
    }

    // Format 1 of the history does not say which files a submission had.
    Assumption about_time(const PastSubmission& kept) const {
        return {.kind = "late",
                .doubt = "An earlier run had the time " + iso_time(kept.time, policy_.zone) +
                         " for them. That could be an earlier submission, or a time that was corrected.",
                .remedy = "If it was corrected, set their total with the override `mark`.",
                .confirming = "keep what it earned",
                .is_of_total = true};
    }

    void check(const std::vector<Assumption>& assumptions, StudentHistory& history) {
        const auto mark_with = [&](size_t part, const HandedIn& file) {
            return final_mark(judge(part, file).mark, part);
        };
        for (const Assumption& assumption : assumptions) {
            std::optional<Hold> hold = hold_for(assumption, marked_, policy_, lateness_, mark_with);
            if (!hold) continue;
            if (!assumption.confirming.empty() &&
                history.is_confirmed(hold->digest, assumption.exercise, hold->message))
                continue;
            marked_.is_held = true;
            unsure_.merge(hold->parts);
            holds_.push_back(
                {assumption.kind, assumption.is_of_class ? "" : student_.id, assumption.exercise, hold->message, true});
        }
    }

    void report_holds() {
        // No total of theirs would be uploaded, so there is nothing to decide.
        const GradebookRow* row = class_.gradebook.row_of(student_);
        if (!marked_.total && !marked_.excused && row != nullptr && row->is_excused()) {
            marked_.excused = true;
            marked_.is_held = false;
            marked_.notes.emplace_back("Excused in the gradebook.");
            return;
        }
        for (const Notice& hold : holds_) {
            if (hold.student.empty())
                ++class_.class_holds[{hold.kind, hold.message}];
            else
                class_.marks.notices.push_back(hold);
        }
    }

    void record(StudentHistory& history, std::optional<double> earned) {
        for (size_t part = 0; part < judged_.size(); ++part) {
            const JudgedPart& judged = judged_[part];
            const bool is_sure = !unsure_.contains(part);
            PastMark now{
                .judged = judged.mark.text(), .best_share = is_sure ? judged.share : 0, .inputs = judged.inputs};
            now.inputs.held = is_sure ? "no" : "yes";
            history.record_part(part, marked_.marks[part], std::move(now), judged.cause);
        }
        history.record_total(marked_, lateness_.percent, earned);
        if (marked_.total && !policy_.is_narrowed()) past_.typed_marks.clear();
        if (policy_.manual.empty()) return;
        for (Document& document : past_.documents = student_.documents)
            document.file = document.file.empty() ? "" : document.path_from(class_.folder);
    }

    ClassMarking& class_;
    StudentMarks& marked_;
    const OverrideList overrides_;
    const Lateness lateness_;
    const Student& student_ = marked_.student;
    const Policy& policy_ = class_.marks.policy;
    PastStudent& past_ = class_.history.students[student_.id];
    std::vector<JudgedPart> judged_;
    std::set<size_t> unsure_;
    std::vector<Notice> holds_;  // With no student if many have the same.
};

}  // namespace

std::string points_text(double points) { return number_cell(points, {}); }

std::string Mark::text() const {
    return has_number() ? points_text(points) : state == State::Excused ? "excused" : "flagged";
}

std::string StudentMarks::total_text() const { return total ? points_text(*total) : excused ? "excused" : "flagged"; }

ClassMarks mark_class(const Policy& policy, const std::vector<Override>& overrides, Submissions submitted,
                      const ResultLookup& result_of, const fs::path& folder) {
    ClassMarks marks{.policy = policy, .result_of = result_of};
    History history = load_history(folder);
    const std::string edited_grades = read_edited_grades(history, policy, folder);
    follow_new_names(history, submitted.students);
    if (policy.has_title) history.title = policy.title;
    const size_t old_changes = history.changes.size();
    const std::vector<Lateness> lateness = lateness_of(submitted.students, policy, marks.notices);
    const AssignedOverrides assigned = assign_overrides(overrides, submitted.students, history, marks.notices);
    for (Student& student : std::exchange(submitted.students, {})) marks.students.push_back({std::move(student)});

    ClassMarking of_class{marks, history, folder};
    for (const AssignedExercise& exercise : policy.exercises)
        of_class.spec_digests.push_back(short_digest({read_file(exercise.spec.file)}));
    if (!policy.gradebook.empty() && !policy.is_narrowed())
        of_class.gradebook = match_students(read_gradebook(policy), marks.students);
    std::deque<StudentMarking> students;
    for (size_t place = 0; place < marks.students.size(); ++place)
        students.emplace_back(of_class, marks.students[place], assigned.by_student[place], lateness[place]);
    // Results are slow to read, so several cores fetch them.
    in_parallel(students.size(), kMostResultsAtOnce, [&](size_t place) { students[place].mark_parts(); });
    for (const std::vector<Assumption>& assumptions :
         class_assumptions(marks, assigned.for_anyone, of_class.gradebook)) {
        students.front().add_up_and_record(assumptions);
        students.pop_front();
    }
    for (const auto& [hold, count] : of_class.class_holds)
        marks.notices.push_back(
            {hold.first, "", "", hold.second + " This holds back " + count_of(count, "total") + ".", true});
    record_departures(history, marks.students, of_class.regrade);
    add_notices(marks, std::move(submitted.notices));

    history.grades = grades_csv(marks);
    if (!edited_grades.empty() && edited_grades != history.grades) {
        const std::string copy = "edited/grades-" + history.replaced_grades + ".csv";
        write_file(folder / copy, edited_grades);
        marks.notices.push_back(
            {"override", "", "",
             "grades.csv may have been edited, so a copy is kept as " + copy + ". To change a mark, use an override."});
    }
    // Before any mark is published, so that a run that is killed in between cannot lose one that was seen.
    save_history(history, folder);
    marks.changes = std::move(history.changes);
    marks.new_changes = marks.changes.size() - old_changes;
    return marks;
}

}  // namespace cugrade
