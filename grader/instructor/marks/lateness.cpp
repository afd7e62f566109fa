#include "grader/instructor/marks/lateness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "grader/instructor/marks/marks.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// "1 day 2 hours", rounded up to a minute.
std::string delay_text(int64_t seconds) {
    constexpr std::pair<int64_t, std::string_view> kUnits[] = {{1440, "day"}, {60, "hour"}, {1, "minute"}};
    int64_t minutes = (seconds + 59) / 60;
    std::vector<std::string> parts;
    for (const auto& [length, name] : kUnits) {
        if (minutes >= length) parts.push_back(count_of(minutes / length, name));
        minutes %= length;
    }
    return join(parts, " ");
}

class ClassLateness {
public:
    ClassLateness(const std::vector<Student>& students, const Policy& policy, std::vector<Notice>& notices)
        : students_(students), policy_(policy), notices_(notices) {
        for (size_t index = 0; index < students.size(); ++index) {
            if (students[index].extended_until > policy.deadline) extended_[index] = *students[index].extended_until;
            platform_has_deadline_ = platform_has_deadline_ || students[index].punctuality == Punctuality::Late;
        }
        for (const auto& [who, until] : policy.extensions) {
            const std::vector<size_t> named = students_named(students, who);
            for (const size_t index : named) extended_[index] = std::max(extended_[index], until);
            if (!named.empty()) continue;
            unused_[who] = until;
            notices.push_back({"extension", "", "",
                               "The extension for `" + who + "` was not used: no one student or group has that name."});
        }
    }

    Lateness of(size_t index) const {
        Lateness lateness = of_submission(index);
        if (!extended_.contains(index) || extended_.at(index) < std::time(nullptr)) return lateness;
        const std::string doubt =
            "Their extension lasts until " + iso_time(extended_.at(index), policy_.zone) + ", so more work may come.";
        lateness.assumptions.push_back(
            {"extension", "", doubt, "Grade again after that.", "give a zero now", HoldsOn::Zero});
        return lateness;
    }

private:
    Lateness of_submission(size_t index) const {
        const Student& student = students_[index];
        const bool is_marked_late = student.punctuality == Punctuality::Late;
        if (is_marked_late && policy_.late.percent == 0 && !(policy_.deadline && student.submitted_at)) {
            notices_.push_back(
                {"late", student.id, "", "The platform marks their work as late. The policy has no late penalty."});
            return {true, 0, "Marked as late; no late penalty was applied here.", policy_.deadline};
        }
        if (!policy_.deadline || (!student.submitted && !student.submitted_at)) return {};
        const bool is_extended = extended_.contains(index);
        Lateness lateness{.deadline = is_extended ? extended_.at(index) : *policy_.deadline};
        const Instant earliest = student.submitted_at.value_or(*policy_.deadline + (is_marked_late ? 1 : 0));
        lateness.percent = late_percent(earliest, lateness.deadline, policy_.late);
        lateness.late = earliest > *lateness.deadline + policy_.late.grace_seconds;
        const bool is_exact = student.submitted_at && !student.has_date_only;
        if (lateness.late) {
            lateness.note = fmt::format("Handed in {}after the {}deadline{}.",
                                        is_exact ? delay_text(earliest - *lateness.deadline) + " " : "",
                                        is_extended ? "extended " : "",
                                        lateness.percent > 0 ? ": " + points_text(lateness.percent) + "% off" : "");
        }
        if (!check_time(student, earliest, lateness) && !is_extended && lateness.percent > 0)
            check_extensions(student, earliest, lateness);
        return lateness;
    }

    static bool add_if_other(Assumption assumption, double other_percent, Lateness& lateness) {
        if (other_percent == lateness.percent) return false;
        assumption.others = {{.late_percent = other_percent}};
        assumption.is_of_total = true;
        lateness.assumptions.push_back(std::move(assumption));
        return true;
    }

    // Returns whether another time would give another penalty.
    bool check_time(const Student& student, Instant earliest, Lateness& lateness) const {
        const bool is_late = student.punctuality == Punctuality::Late;
        const bool is_on_time = student.punctuality == Punctuality::OnTime;
        const std::string row = override_row(student.id, "", "time", "TIME");
        const auto percent_at = [&](Instant time) { return late_percent(time, lateness.deadline, policy_.late); };
        Assumption time{.kind = "late",
                        .remedy = "Give the time in the roster's column `submitted at`, or add the override " + row +
                                  ", where TIME may be `on time`."};
        if (!student.submitted_at) {
            time.doubt = is_late ? "The platform marks their work as late, but does not say how late."
                                 : "The policy has a late penalty, but no time of submission is known for them.";
            return !is_on_time && add_if_other(time, percent_at(kFarFuture), lateness);
        }
        const Instant latest = earliest + (student.has_date_only ? kSecondsInDay - 1 : 0);
        time.doubt = "Their time of submission is a date with no time of day, and the penalty depends on that.";
        if (add_if_other(time, percent_at(latest), lateness)) return true;
        time.doubt = "Their commit's date may have been set back: its author date is " +
                     iso_time(student.author_time, policy_.zone) + ".";
        if (student.author_time > latest) return add_if_other(time, percent_at(student.author_time), lateness);
        if (is_late ? latest > *policy_.deadline : !is_on_time || !platform_has_deadline_) return false;
        time.doubt = fmt::format("Their time is {}, but the platform marks their work as {}.",
                                 iso_time(earliest, policy_.zone), is_late ? "late" : "on time");
        time.remedy = "To correct it, add the override " + row + ".";
        time.confirming = "keep that time";
        return add_if_other(time, is_late ? percent_at(kFarFuture) : 0, lateness);
    }

    void check_extensions(const Student& student, Instant time, Lateness& lateness) const {
        if (student.may_have_extension) {
            const char* doubt =
                "They are late, but Moodle's status has a date that cugrade cannot read, and that may be an extension.";
            add_if_other({"extension", "", doubt, "If it is, add it to the policy's `extensions`.", "keep the penalty"},
                         0, lateness);
        }
        // A group hands in once, so one member's extension can make the others late.
        for (const auto& [index, until] : extended_) {
            if (student.group.empty() || caseless(students_[index].group) != caseless(student.group)) continue;
            const std::string doubt = fmt::format("They lose {}% for lateness, but {} of their group has an extension.",
                                                  points_text(lateness.percent), students_[index].id);
            const std::string remedy = "To cover the whole group, give it to `" + student.group + "` in the policy.";
            if (add_if_other({"extension", "", doubt, remedy, "keep the penalty"},
                             late_percent(time, until, policy_.late), lateness))
                break;
        }
        for (const auto& [who, until] : unused_) {
            add_if_other({.kind = "extension",
                          .doubt = fmt::format("The extension for `{}` could be for any student who is late.", who),
                          .remedy = "Use an id from grades.csv, or remove it from the policy.",
                          .is_of_class = true},
                         late_percent(time, until, policy_.late), lateness);
        }
    }

    const std::vector<Student>& students_;
    const Policy& policy_;
    std::vector<Notice>& notices_;
    std::map<size_t, Instant> extended_;  // The latest, of a student's own, their group's and the platform's.
    std::map<std::string, Instant> unused_;
    bool platform_has_deadline_ = false;  // Without one, it marks all work as on time.
};

}  // namespace

double late_percent(Instant submitted_at, std::optional<Instant> deadline, const LatePenalty& rule) {
    const int64_t past_grace = deadline ? submitted_at - *deadline - rule.grace_seconds : 0;
    if (past_grace <= 0) return 0;
    const int64_t periods = (past_grace + rule.period_seconds - 1) / rule.period_seconds;
    return std::min(rule.cap_percent, rule.percent * static_cast<double>(periods));
}

std::vector<Lateness> lateness_of(const std::vector<Student>& students, const Policy& policy,
                                  std::vector<Notice>& notices) {
    const ClassLateness of_class(students, policy, notices);
    std::vector<Lateness> all;
    all.reserve(students.size());
    for (size_t index = 0; index < students.size(); ++index) all.push_back(of_class.of(index));
    return all;
}

}  // namespace cugrade
