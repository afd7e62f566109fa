// Marks each student, holds back the totals that are not sure, and sets the marks beside those of earlier runs.
#include "grader/instructor/marks/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "grader/instructor/marks/arithmetic.hpp"
#include "grader/instructor/marks/marking.hpp"
#include "grader/instructor/marks/notices.hpp"
#include "harness/base/parallel.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

JudgedPart judge_part(const StudentMarking& marking, size_t part, const HandedIn& file) {
    const AssignedExercise& assigned = marking.policy.exercises[part];
    const FileResult file_result = marking.class_marks.result_of(marking.student, assigned.exercise, file);
    const ExerciseResult& result = file_result.result;
    Mark mark = mark_of(result, assigned, marking.policy);
    if (result.verdict == Verdict::Error) mark.problem += "\nTo see it again: " + file_result.reproduce;
    const MarkInputs inputs{.file = short_digest({file.sha256}),
                            .spec = short_digest({read_file(assigned.spec.file)}),
                            .hidden = short_digest({assigned.hidden_digest}),
                            .seed = short_digest({std::to_string(result.seed)}),
                            .outcome = fmt::format("{} {}", name_of(result.verdict), points_text(result.score))};
    return {mark, shares_of(result, assigned.spec, marking.policy.timing_counts).earned, file_result.cause, inputs};
}

Mark with_overrides(const StudentMarking& marking, size_t index, Mark mark) {
    const MarkedPart part = marking.policy.part(index);
    if (marking.policy.keep_higher) keep_if_higher(mark, marking.past.marks[part.id].best_share * part.max_points);
    apply_overrides(mark, marking.student.id, part.id, marking.overrides);
    return mark;
}

// The marks of the assumed reading. This can run for several students at once.
void mark_parts(StudentMarking& marking) {
    const Student& student = marking.student;
    bool has_work = student.submitted || !student.documents.empty();
    for (size_t part = 0; part < marking.policy.part_count(); ++part) {
        const bool is_manual = part >= marking.policy.exercises.size();
        JudgedPart& judged = marking.judged.emplace_back(JudgedPart{.inputs = {.file = is_manual ? "" : "none"}});
        if (const auto file = student.files.find(marking.policy.part(part).id); file != student.files.end())
            judged = judge_part(marking, part, file->second);
        if (is_manual && has_work)
            judged.mark = {.state = Mark::State::Flagged, .problem = "No one has marked it yet."};
        has_work |= marking.marked.marks.emplace_back(with_overrides(marking, part, judged.mark)).points > 0;
    }
}

void check_gpus(std::deque<StudentMarking>& students, size_t part) {
    std::map<std::string, size_t> counts;
    for (const StudentMarking& marking : students) ++counts[marking.marked.marks[part].timed_on];
    counts[""] = 0;
    const std::string usual = std::ranges::max_element(counts, {}, [](const auto& gpu) { return gpu.second; })->first;
    for (StudentMarking& marking : students) {
        const Mark& mark = marking.marked.marks[part];
        if (mark.is_decided || mark.timed_on.empty() || mark.timed_on == usual) continue;
        assume_of_total(
            marking,
            {.kind = "timing",
             .doubt = "Most files were timed on the " + usual + " and some on the " + mark.timed_on +
                      ", and ratios differ between models.",
             .remedy = "Name one in the policy, as `timing: {gpu: NAME}`, and run the command again where that GPU is.",
             .is_of_class = true});
    }
}

void finish_marking(StudentMarking& marking, const std::vector<Assumption>& of_everyone, const Gradebook& gradebook) {
    StudentMarks& marked = marking.marked;
    const Student& student = marking.student;
    const Policy& policy = marking.policy;
    for (const auto& assumptions : {student.assumptions, marking.lateness.assumptions, of_everyone}) {
        for (const Assumption& assumption : assumptions) assume(marking, assumption);
    }
    check_earlier_work(marking);
    check_overrides(marking);
    if (!gradebook.unmatched_student.empty() && !student.submitted && student.assumptions.empty()) {
        const std::string doubt =
            "The work of " + gradebook.unmatched_student + " matches no row of the gradebook, and could be theirs.";
        assume(marking,
               {"gradebook", "", doubt, "Match it with a roster, or remove it.", "give a zero", HoldsOn::Zero});
    }

    // The other checks depend on what the total would be.
    const PastSubmission kept = submission_to_keep(marking);
    StudentMarks trial = marked;
    add_up(trial, policy, marking.lateness, marking.overrides, kept.share * policy.max_total());
    if (trial.is_penalty_reduced && kept.work.empty() && student.has_typed_time) {
        const std::string doubt = "An earlier run had the time " + iso_time(kept.time, policy.zone) +
                                  " for them. That could be an earlier submission, or a time that was corrected.";
        assume_of_total(marking, {"late", "", doubt, "If it was corrected, set their total with the override `mark`.",
                                  "keep what it earned"});
    }
    if (trial.total && !policy.is_narrowed()) {
        check_typed_marks(marking, trial);
        if (trial.is_complete() && policy.max_total() > 0)
            check_gradebook_cell(marking, gradebook, *trial.total / policy.max_total());
    }

    for (const size_t part : marking.unsure)
        marked.marks[part] = {.state = Mark::State::Flagged, .problem = "It waits for your decision."};
    const auto earned = add_up(marked, policy, marking.lateness, marking.overrides, kept.share * policy.max_total());
    // No total of theirs would be uploaded, so there is nothing to decide.
    if (!marked.total && !marked.excused && gradebook.row_of(student) && gradebook.row_of(student)->is_excused()) {
        marked.excused = true;
        marked.is_held = false;
        marked.notes.emplace_back("Excused in the gradebook.");
        marking.holds.clear();
    }
    record_marks(marking, earned);
}

}  // namespace

Mark mark_with_file(const StudentMarking& marking, size_t part, const HandedIn& file) {
    return with_overrides(marking, part, judge_part(marking, part, file).mark);
}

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
    std::vector<OverrideList> by_student(submitted.students.size());
    std::vector<Assumption> of_everyone =
        assign_overrides(overrides, submitted.students, history, by_student, marks.notices);
    for (Student& student : std::exchange(submitted.students, {})) marks.students.push_back({std::move(student)});

    std::deque<StudentMarking> students;
    for (size_t place = 0; place < marks.students.size(); ++place)
        students.push_back({marks, history, marks.students[place], lateness[place], by_student[place]});
    // Results are slow to read, so several cores fetch them.
    in_parallel(students.size(), kMostResultsAtOnce, [&](size_t place) { mark_parts(students[place]); });
    for (size_t part = 0; part < policy.exercises.size() && policy.timing_counts; ++part) check_gpus(students, part);
    const bool uploads = !policy.gradebook.empty() && !policy.is_narrowed();
    const Gradebook gradebook = uploads ? match_students(read_gradebook(policy), marks.students) : Gradebook();
    // The upload scales the totals by the maximum.
    if (const std::string ids = join(exercises_without_work(marks), ", ");
        uploads && !policy.names_exercises && !ids.empty()) {
        of_everyone.push_back(
            {.kind = "unassigned",
             .doubt = "The whole course counts towards the maximum, but no one has work for " + ids + ".",
             .remedy = "List the assignment's exercises in a policy, or with --exercise.",
             .is_of_total = true,
             .is_of_class = true});
    }
    for (; !students.empty(); students.pop_front()) {
        StudentMarking& marking = students.front();
        finish_marking(marking, of_everyone, gradebook);
        marks.notices.insert(marks.notices.end(), marking.holds.begin(), marking.holds.end());
        if (policy.manual.empty()) continue;
        for (Document& document : marking.past.documents = marking.student.documents)
            document.file = document.file.empty() ? "" : document.path_from(folder);
    }
    give_aliases(history, marks);
    record_departures(history, marks.students);
    for (size_t index = old_changes; index < history.changes.size(); ++index)
        history.changes[index].regrade = old_changes == 0 ? 1 : history.changes[old_changes - 1].regrade + 1;
    add_notices(marks, std::move(submitted.notices));

    record_grades(marks, edited_grades, history, folder);
    // Before any mark is published, so that a run that is killed in between cannot lose one that was seen.
    save_history(history, folder);
    marks.changes = std::move(history.changes);
    marks.new_changes = marks.changes.size() - old_changes;
    return marks;
}

}  // namespace cugrade
