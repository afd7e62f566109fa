// Whether an assumption holds a student's total back: it does if another reading would give another total.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grader/instructor/marks/marking.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr double kLeastDifference = 0.005;

// An assumption, and the student's marks under the assumed reading.
struct ReadingComparison {
    const Assumption& assumption;
    const StudentMarking& marking;
    const StudentMarks& marked = marking.marked;
    const Policy& policy = marking.policy;
    const Lateness& lateness = marking.lateness;
    std::set<size_t> unsure;
    std::vector<std::string> other_marks;      // For the message: what the other readings earn,
    std::vector<std::string> other_penalties;  // and what they lose.
    const Reading* example = nullptr;

    // Whether the assumption is about this mark, and no override has decided it.
    bool is_open(size_t part) const {
        return !marked.marks[part].is_decided &&
               (assumption.exercise.empty() ? part < policy.exercises.size()
                                            : assumption.exercise == policy.part(part).id);
    }

    double most_points(const Mark& mark, size_t part) const {
        return mark.state == Mark::State::Flagged ? policy.part(part).max_points : mark.points + mark.unmeasured;
    }

    // By a reading that cannot be graded.
    bool could_change(size_t part) const {
        const Mark& mark = marked.marks[part];
        if (assumption.holds_on == HoldsOn::Zero) return most_points(mark, part) == 0;
        return assumption.holds_on == HoldsOn::AnyChange || mark.state == Mark::State::Flagged ||
               most_points(mark, part) < policy.part(part).max_points - kLeastDifference;
    }

    // Adds a description to `changed` if the part's points differ under the reading.
    double points_under(const Reading& reading, size_t part, std::map<size_t, std::string>& changed) const {
        const double assumed = most_points(marked.marks[part], part);
        if (!is_open(part) || (assumption.holds_on == HoldsOn::Zero && assumed > 0)) return assumed;
        const auto file = reading.files.find(policy.part(part).id);
        if (file == reading.files.end()) return reading.submitted_at ? 0 : assumed;
        const Mark mark = mark_with_file(marking, part, file->second);
        const double other = most_points(mark, part);
        if (assumption.holds_on != HoldsOn::AnyChange && !reading.submitted_at && other <= assumed) return assumed;
        if (std::abs(other - assumed) <= kLeastDifference && mark.has_number()) return other;
        changed[part] = file->second.origin + (mark.has_number() ? " earns " + mark.text() : " could not be judged");
        if (const auto own = marked.student.files.find(file->first); own != marked.student.files.end())
            changed[part] += fmt::format(", against {} for {}", marked.marks[part].text(), own->second.origin);
        return other;
    }

    bool changes_total(const Reading& reading) {
        const double percent = reading.late_percent.value_or(
            reading.submitted_at ? late_percent(*reading.submitted_at, lateness.deadline, policy.late)
                                 : lateness.percent);
        std::map<size_t, std::string> changed;
        double gain = 0;
        for (size_t part = 0; part < marked.marks.size(); ++part) {
            gain += points_under(reading, part, changed) * (1 - percent / 100) -
                    most_points(marked.marks[part], part) * (1 - lateness.percent / 100);
        }
        const bool differs = assumption.holds_on == HoldsOn::AnyChange
                                 ? std::abs(gain) > kLeastDifference || !changed.empty()
                                 : gain > kLeastDifference;
        if (!differs && !(assumption.needs_decision && !unsure.empty())) return false;
        for (const auto& [part, description] : changed) {
            unsure.insert(part);
            if (std::ranges::count(other_marks, description) == 0) other_marks.push_back(description);
        }
        if (reading.files.empty()) return true;
        if (percent != lateness.percent) {
            other_penalties.push_back(
                fmt::format("{}% for {}", points_text(percent),
                            reading.name.empty() ? reading.files.begin()->second.origin : reading.name));
        }
        if (example == nullptr) example = &reading;
        return true;
    }

    std::string message() const {
        std::string text = assumption.doubt;
        const auto suggest = [&](std::string_view aim, const std::string& part, const char* action,
                                 const std::string& value) {
            text += fmt::format(" To {} {}.", aim, override_row(marked.student.id, part, action, value));
        };
        if (!other_marks.empty()) text += " Graded to compare: " + join(other_marks, "; ") + ".";
        if (!other_penalties.empty()) {
            text += fmt::format(" The late penalty is {}% for the work that was graded, but would be {}.",
                                points_text(lateness.percent), join(other_penalties, " and "));
        }
        if (example != nullptr && !example->name.empty()) {
            suggest("grade it, add the override", "", "file", example->name);
        } else if (example != nullptr) {
            const auto& [exercise, file] = *example->files.begin();
            suggest("choose, add an override such as", exercise, "file", file.origin);
        } else if (assumption.remedy.empty()) {
            suggest("grade a file, add the override", assumption.exercise, "file", "PATH");
        }
        if (!assumption.remedy.empty()) text += " " + assumption.remedy;
        if (!assumption.confirming.empty())
            suggest(assumption.confirming + ", add the override", assumption.exercise, "confirm", "");
        return text;
    }
};

// It stays the same for as long as the assumption and the student's files do.
std::string digest_of_hold(const Assumption& assumption, const Student& student) {
    std::vector<std::string> parts = {assumption.doubt};
    const auto add_files = [&](const std::map<std::string, HandedIn>& files) {
        for (const auto& [exercise, file] : files) {
            if (assumption.exercise.empty() || assumption.exercise == exercise) parts.push_back(file.sha256);
        }
    };
    add_files(student.files);
    for (const Reading& reading : assumption.others) add_files(reading.files);
    return short_digest(parts);
}

// A confirmation is for the holds of the last run before it was added. If it is for others, `message` says so.
bool is_confirmed(StudentMarking& marking, const Assumption& assumption, std::string& message) {
    const std::string& part = assumption.exercise;
    const std::string digest = digest_of_hold(assumption, marking.student);
    marking.hold_digests[part] += digest + " ";
    std::string why_not;
    for (const Override* entry : overrides_of_part(marking.overrides, part)) {
        if (entry->action != Override::Action::Confirm) continue;
        const auto then = marking.history.overrides.find(override_key(marking.student.id, *entry));
        const bool is_new = then == marking.history.overrides.end();
        // With no hold before it, as in a new folder, it is for those of this run.
        if (is_new && !marking.past.holds.contains(part)) return true;
        if (contains(is_new ? marking.past.holds.at(part) : then->second.holds, digest)) return true;
        why_not = " " + entry->place + " was for other work or another question; change its reason to use it for this.";
    }
    message += why_not;
    return false;
}

}  // namespace

void assume(StudentMarking& marking, const Assumption& assumption) {
    // An override that sets the total decides everything, except what is not sure about the student's own overrides.
    if (override_setting_mark(marking.overrides, "") && (assumption.kind != "override" || assumption.is_of_class))
        return;
    ReadingComparison comparison{assumption, marking};
    const bool any_mark_is_possible =
        !assumption.is_of_total && (assumption.others.empty() || assumption.needs_decision);
    for (size_t part = 0; part < marking.marked.marks.size() && any_mark_is_possible; ++part) {
        if (comparison.is_open(part) && comparison.could_change(part)) comparison.unsure.insert(part);
    }
    bool holds = !comparison.unsure.empty() || (assumption.is_of_total && assumption.others.empty());
    for (const Reading& reading : assumption.others) holds |= comparison.changes_total(reading);
    if (!holds) return;
    std::string message = comparison.message();
    if (!assumption.confirming.empty() && is_confirmed(marking, assumption, message)) return;
    marking.marked.is_held = true;
    marking.unsure.merge(comparison.unsure);
    const std::string student = assumption.is_of_class ? "" : marking.student.id;
    marking.holds.push_back({assumption.kind, student, assumption.exercise, message, true});
}

void assume_of_total(StudentMarking& marking, Assumption assumption) {
    assumption.is_of_total = true;
    assume(marking, assumption);
}

}  // namespace cugrade
