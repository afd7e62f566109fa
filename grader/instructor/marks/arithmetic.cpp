#include "grader/instructor/marks/arithmetic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/judge/deductions.hpp"
#include "grader/report/finding_text.hpp"

namespace cugrade {
namespace {

double manual_points_among(const Decisions& decisions) {
    double points = 0;
    for (const Override* entry : decisions) points += entry->action == Override::Action::Points ? entry->points : 0;
    return rounded_points(points);
}

void note_overrides(const Decisions& decisions, std::vector<std::string>& notes) {
    for (const Override* entry : decisions) {
        std::string what;
        if (entry->action == Override::Action::Points) {
            what = fmt::format("{} {} by the instructor", points_text(std::abs(entry->points)),
                               entry->points < 0 ? "taken off" : "added");
        } else if (entry->action == Override::Action::File) {
            what = entry->file.empty() ? "Graded on " + entry->value : "Graded on a replacement file";
        } else if (entry->action == Override::Action::Time) {
            what = "The instructor set the time of submission";
        } else if (entry->action == Override::Action::Comment) {
            what = "Comment";
        } else if (entry == ruling_among(decisions)) {
            what = entry->action == Override::Action::Excused
                       ? "Excused"
                       : fmt::format("Set to {} by the instructor", points_text(entry->points));
        } else {
            continue;
        }
        notes.push_back(what + (entry->reason.empty() ? "." : ": " + entry->reason));
    }
}

std::string problem_of(const ExerciseResult& result) {
    if (!result.error.empty()) return result.error;
    for (const Finding& finding : result.findings) {
        if (finding.kind == Kind::Unsupported) return finding.message;
    }
    return "It could not be judged.";
}

// The exercises that count stand in for those that are excused.
void add_up_exercises(StudentMarks& student, const Policy& policy) {
    double earned = 0;
    double possible = 0;
    bool is_flagged = false;
    size_t excused = 0;
    for (size_t index = 0; index < student.marks.size(); ++index) {
        const Mark& mark = student.marks[index];
        is_flagged |= mark.state == Mark::State::Flagged;
        excused += mark.state == Mark::State::Excused ? 1 : 0;
        if (mark.state == Mark::State::Excused) continue;
        earned += mark.points;
        student.unmeasured += mark.unmeasured;
        possible += policy.part(index).max_points;
    }
    student.excused = excused > 0 && possible == 0;
    const double scale = possible > 0 ? policy.max_total() / possible : 1;
    student.unmeasured = rounded_points(student.unmeasured * scale);
    if (is_flagged || student.excused || student.is_held) return;
    student.total = rounded_points(earned * scale);
    if (excused > 0) {
        student.notes.push_back(fmt::format("{} of {} on the exercises that count is scaled to {} of {}.",
                                            points_text(earned), points_text(possible), points_text(earned * scale),
                                            points_text(policy.max_total())));
    }
}

double charge_lateness(StudentMarks& student, const Lateness& lateness, double earlier_total) {
    const double in_full = rounded_points(*student.total * lateness.percent / 100);
    student.late_penalty = std::min(in_full, std::max(0.0, rounded_points(*student.total - earlier_total)));
    student.is_penalty_reduced = student.late_penalty < in_full;
    if (student.is_penalty_reduced) {
        student.notes.push_back(fmt::format("The penalty is {} rather than {}, since earlier work had earned {}.",
                                            points_text(student.late_penalty), points_text(in_full),
                                            points_text(earlier_total)));
    }
    return student.late_penalty;
}

}  // namespace

Mark mark_of(const ExerciseResult& result, const AssignedExercise& assigned, const Policy& policy) {
    Mark mark{.state = Mark::State::Graded, .verdict = result.verdict};
    if (result.verdict == Verdict::Error) {
        mark.state = Mark::State::Flagged;
        mark.problem = problem_of(result);
        return mark;
    }
    const Shares shares = shares_of(result, assigned.spec, policy.timing_counts);
    mark.points = rounded_points(shares.earned * assigned.max_points);
    // Rounded one by one, the two could come to more than the exercise is worth.
    const double both = rounded_points((shares.earned + shares.unmeasured) * assigned.max_points);
    mark.unmeasured = rounded_points(both - mark.points);
    if (mark.unmeasured > 0) mark.problem = result.why_unmeasured;
    if (result.timing && result.timing->advisory.empty()) {
        mark.ratio = result.timing->ratio;
        mark.timed_on = result.timing->device;
    }
    if (!result.findings.empty() && result.findings[0].severity == Severity::Error)
        mark.mistake = finding_title(result.findings[0]);
    return mark;
}

void keep_if_higher(Mark& mark, double earlier_points) {
    earlier_points = rounded_points(earlier_points);
    if (!mark.has_number() || earlier_points <= mark.points) return;
    mark.notes.push_back(fmt::format("An earlier mark of {} is kept, in place of {}.", points_text(earlier_points),
                                     points_text(mark.points)));
    mark.unmeasured = std::max(0.0, rounded_points(mark.points + mark.unmeasured - earlier_points));
    mark.points = earlier_points;
    mark.state = Mark::State::Graded;
    mark.kept = true;
}

void apply_overrides(Mark& mark, const Decisions& decisions, const std::string& student) {
    if (const Override* ruling = ruling_among(decisions)) {
        mark.state = ruling->action == Override::Action::Excused ? Mark::State::Excused : Mark::State::Graded;
        mark.points = rounded_points(ruling->points);
        mark.unmeasured = 0;
        mark.kept = false;
        mark.notes.clear();
    }
    if (mark.has_number()) mark.points = std::max(0.0, rounded_points(mark.points + manual_points_among(decisions)));
    for (const Override* entry : decisions) {
        mark.is_decided = mark.is_decided || entry->is_ruling() || entry->replaced.contains({student, entry->exercise});
        mark.overridden = mark.is_decided || mark.overridden || entry->action == Override::Action::Points;
    }
    note_overrides(decisions, mark.notes);
}

std::optional<double> add_up(StudentMarks& student, const Policy& policy, const Lateness& lateness,
                             const Decisions& decisions, double earlier_total) {
    std::optional<double> earned;
    student.late = lateness.late;
    if (const Override* ruling = ruling_among(decisions)) {
        student.excused = ruling->action == Override::Action::Excused;
        if (!student.excused && !student.is_held) student.total = rounded_points(ruling->points);
        for (Mark& mark : student.marks) {
            if (student.excused && mark.state == Mark::State::Missing) mark.state = Mark::State::Excused;
        }
    } else {
        add_up_exercises(student, policy);
        if (lateness.late && !student.is_held) student.notes.push_back(lateness.note);
        if (student.total) earned = *student.total - charge_lateness(student, lateness, earlier_total);
    }
    student.manual_points = manual_points_among(decisions);
    if (student.total)
        student.total = std::max(0.0, rounded_points(*student.total - student.late_penalty + student.manual_points));
    note_overrides(decisions, student.notes);
    return earned;
}

}  // namespace cugrade
