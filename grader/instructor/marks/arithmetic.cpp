#include "grader/instructor/marks/arithmetic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/judge/result.hpp"
#include "grader/report/finding_text.hpp"

namespace cugrade {
namespace {

// Adds a note for each override of the part that the student should know of. Returns the sum of the `points`.
double explain_overrides(const OverrideList& overrides, const std::string& part, std::vector<std::string>& notes) {
    using enum Override::Action;
    double added = 0;
    for (const Override* entry : overrides_of_part(overrides, part)) {
        const std::string points = points_text(std::abs(entry->points));
        std::string what;
        if (entry->action == Points)
            what = points + (entry->points < 0 ? " taken off" : " added") + " by the instructor";
        if (entry->action == File) what = "Graded on " + (entry->file.empty() ? entry->value : "a replacement file");
        if (entry->action == Time) what = "The instructor set the time of submission";
        if (entry->action == Comment) what = "Comment";
        if (entry == override_setting_mark(overrides, part))
            what = entry->action == Excused ? "Excused" : "Set to " + points + " by the instructor";
        if (!what.empty()) notes.push_back(what + (entry->reason.empty() ? "." : ": " + entry->reason));
        if (entry->action == Points) added += entry->points;
    }
    return rounded_points(added);
}

std::string problem_of(const ExerciseResult& result) {
    if (!result.error.empty()) return result.error;
    for (const Finding& finding : result.findings) {
        if (is_not_judged(finding)) return finding.message;
    }
    return "It could not be judged.";
}

std::shared_ptr<const Speed> speed_of(const ExerciseResult& result) {
    if (result.verdict != Verdict::Pass && result.verdict != Verdict::Slow) return nullptr;
    if (const std::optional<TimingResult>& time = result.timing; time && time->advisory.empty())
        return std::make_shared<Speed>(Speed{time->median_us, time->reference_us, time->tuned_us, time->device});
    if (!result.estimate) return nullptr;
    const EstimateResult& estimate = *result.estimate;
    return std::make_shared<Speed>(Speed{estimate.student.us, estimate.reference.us, estimate.tuned.us,
                                         estimate.model.name, estimate.student.bound()});
}

// The exercises that count stand in for those that are excused.
void add_up_parts(StudentMarks& student, const Policy& policy) {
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

double apply_late_penalty(StudentMarks& student, const Lateness& lateness, double earlier_total) {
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
    mark.speed = speed_of(result);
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

void apply_overrides(Mark& mark, const std::string& student, const std::string& part, const OverrideList& overrides) {
    if (const Override* setting = override_setting_mark(overrides, part)) {
        mark.state = setting->action == Override::Action::Excused ? Mark::State::Excused : Mark::State::Graded;
        mark.points = rounded_points(setting->points);
        mark.unmeasured = 0;
        mark.kept = false;
        mark.notes.clear();
    }
    const double added = explain_overrides(overrides, part, mark.notes);
    if (mark.has_number()) mark.points = std::max(0.0, rounded_points(mark.points + added));
    for (const Override* entry : overrides_of_part(overrides, part)) {
        mark.is_decided |= entry->sets_mark() || entry->replaced.contains({student, part});
        mark.overridden |= mark.is_decided || entry->action == Override::Action::Points;
    }
}

std::optional<double> add_up(StudentMarks& student, const Policy& policy, const Lateness& lateness,
                             const OverrideList& overrides, double earlier_total) {
    std::optional<double> earned;
    student.late = lateness.late;
    if (const Override* setting = override_setting_mark(overrides, "")) {
        student.excused = setting->action == Override::Action::Excused;
        if (!student.excused && !student.is_held) student.total = rounded_points(setting->points);
        for (Mark& mark : student.marks) {
            if (student.excused && mark.state == Mark::State::Missing) mark.state = Mark::State::Excused;
        }
    } else {
        add_up_parts(student, policy);
        if (lateness.late && !student.is_held) student.notes.push_back(lateness.note);
        if (student.total) earned = *student.total - apply_late_penalty(student, lateness, earlier_total);
    }
    student.manual_points = explain_overrides(overrides, "", student.notes);
    if (student.total)
        student.total = std::max(0.0, rounded_points(*student.total - student.late_penalty + student.manual_points));
    return earned;
}

}  // namespace cugrade
