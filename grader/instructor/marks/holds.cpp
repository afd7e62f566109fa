#include "grader/instructor/marks/holds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr double kLeastDifference = 0.005;

class HoldFinder {
public:
    HoldFinder(const Assumption& assumption, const StudentMarks& marked, const Policy& policy, const Lateness& lateness,
               const MarkWithFile& mark_with)
        : assumption_(assumption), marked_(marked), policy_(policy), lateness_(lateness), mark_with_(mark_with) {}

    std::optional<Hold> find() {
        bool holds = assumption_.others.empty() && assumption_.is_of_total;
        if (assumption_.others.empty() || assumption_.needs_decision) {
            for (size_t part = 0; part < policy_.exercises.size() && !assumption_.is_of_total; ++part) {
                if (is_open(part) && could_change(part)) parts_.insert(part);
            }
            holds = holds || !parts_.empty();
        }
        for (const Reading& reading : assumption_.others) holds = changes_total(reading) || holds;
        if (!holds) return std::nullopt;
        return Hold{{parts_.begin(), parts_.end()}, message(), digest()};
    }

private:
    // Whether the assumption is about this mark, and no override has decided it.
    bool is_open(size_t part) const {
        return !marked_.marks[part].is_decided &&
               (assumption_.exercise.empty() || assumption_.exercise == policy_.part(part).id);
    }

    // The most that it can come to.
    double worth(const Mark& mark, size_t part) const {
        return mark.state == Mark::State::Flagged ? policy_.part(part).max_points : mark.points + mark.unmeasured;
    }

    // By a reading that cannot be graded.
    bool could_change(size_t part) const {
        const Mark& mark = marked_.marks[part];
        if (assumption_.holds_on == HoldsOn::AnyChange) return true;
        if (assumption_.holds_on == HoldsOn::Zero) return worth(mark, part) == 0;
        return mark.state == Mark::State::Flagged ||
               worth(mark, part) < policy_.part(part).max_points - kLeastDifference;
    }

    // What the part is worth under the reading. Adds the part to `changed` if that differs.
    double worth_under(const Reading& reading, size_t part, std::map<size_t, std::string>& changed) const {
        const double assumed = worth(marked_.marks[part], part);
        if (part >= policy_.exercises.size() || !is_open(part)) return assumed;
        if (assumption_.holds_on == HoldsOn::Zero && assumed > 0) return assumed;
        const auto file = reading.files.find(policy_.part(part).id);
        if (file == reading.files.end()) return reading.submitted_at ? 0 : assumed;
        const Mark mark = mark_with_(part, file->second);
        const double other = worth(mark, part);
        if (assumption_.holds_on != HoldsOn::AnyChange && !reading.submitted_at && other <= assumed) return assumed;
        if (std::abs(other - assumed) > kLeastDifference || !mark.has_number())
            changed[part] =
                file->second.origin + (mark.has_number() ? " earns " + mark.text() : " could not be judged");
        return other;
    }

    bool changes_total(const Reading& reading) {
        std::map<size_t, std::string> changed;
        double assumed = 0;
        double other = 0;
        for (size_t part = 0; part < marked_.marks.size(); ++part) {
            assumed += worth(marked_.marks[part], part);
            other += worth_under(reading, part, changed);
        }
        const double percent = reading.late_percent.value_or(
            reading.submitted_at ? late_percent(*reading.submitted_at, lateness_.deadline, policy_.late)
                                 : lateness_.percent);
        const double gain = other * (1 - percent / 100) - assumed * (1 - lateness_.percent / 100);
        const bool differs = assumption_.holds_on == HoldsOn::AnyChange
                                 ? std::abs(gain) > kLeastDifference || !changed.empty()
                                 : gain > kLeastDifference;
        if (!differs && !(assumption_.needs_decision && !parts_.empty())) return false;
        for (const auto& [part, what] : changed) {
            parts_.insert(part);
            evidence_.push_back(what + compared_with(part));
        }
        if (!reading.files.empty() && percent != lateness_.percent)
            evidence_.push_back(fmt::format("its late penalty would be {}%", points_text(percent)));
        if (example_ == nullptr && !reading.files.empty()) example_ = &reading;
        return true;
    }

    std::string compared_with(size_t part) const {
        const auto own = marked_.student.files.find(policy_.part(part).id);
        if (own == marked_.student.files.end()) return "";
        return fmt::format(", against {} for {}", marked_.marks[part].text(), own->second.origin);
    }

    std::string message() const {
        const std::string& student = marked_.student.id;
        std::vector<std::string> sentences = {assumption_.doubt};
        if (!evidence_.empty()) sentences.push_back("Graded to compare: " + join(evidence_, "; ") + ".");
        if (example_ != nullptr && !example_->name.empty()) {
            sentences.push_back("To grade it, add the override " + override_row(student, "", "file", example_->name) +
                                ".");
        } else if (example_ != nullptr) {
            const auto& [exercise, file] = *example_->files.begin();
            sentences.push_back("To choose, add an override such as " +
                                override_row(student, exercise, "file", file.origin) + ".");
        } else if (assumption_.remedy.empty()) {
            sentences.push_back("To grade a file, add the override " +
                                override_row(student, assumption_.exercise, "file", "PATH") + ".");
        }
        if (!assumption_.remedy.empty()) sentences.push_back(assumption_.remedy);
        if (!assumption_.confirming.empty()) {
            sentences.push_back(fmt::format("To {}, add the override {}.", assumption_.confirming,
                                            override_row(student, assumption_.exercise, "confirm", "")));
        }
        return join(sentences, " ");
    }

    std::string digest() const {
        std::vector<std::string> parts = {assumption_.doubt};
        const auto add_files = [&](const std::map<std::string, HandedIn>& files) {
            for (const auto& [exercise, file] : files) {
                if (assumption_.exercise.empty() || assumption_.exercise == exercise) parts.push_back(file.sha256);
            }
        };
        add_files(marked_.student.files);
        for (const Reading& reading : assumption_.others) add_files(reading.files);
        return short_digest(parts);
    }

    const Assumption& assumption_;
    const StudentMarks& marked_;
    const Policy& policy_;
    const Lateness& lateness_;
    const MarkWithFile& mark_with_;
    std::set<size_t> parts_;
    std::vector<std::string> evidence_;
    const Reading* example_ = nullptr;
};

}  // namespace

std::optional<Hold> hold_for(const Assumption& assumption, const StudentMarks& marked, const Policy& policy,
                             const Lateness& lateness, const MarkWithFile& mark_with) {
    return HoldFinder(assumption, marked, policy, lateness, mark_with).find();
}

std::string override_row(const std::string& student, const std::string& part, const std::string& action,
                         const std::string& value) {
    return fmt::format("`{}`", trim(csv_bytes({.rows = {{{student, part, action, value, "REASON"}}}})));
}

}  // namespace cugrade
