#include "grader/instructor/submissions/versions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cugrade {
namespace {

using VersionKind = WorkVersion::Kind;

Assumption assumption_about(const WorkVersion& version, const IntakeSettings& settings) {
    const Reading& reading = version.reading;
    const std::string time = reading.submitted_at ? iso_time(*reading.submitted_at, settings.zone) : "";
    Assumption assumption{.kind = "commit", .confirming = "leave it out", .holds_on = HoldsOn::Gain};
    switch (version.kind) {
        case VersionKind::Branch: assumption.doubt = fmt::format("Another branch has work: {}.", reading.name); break;
        case VersionKind::Uncommitted:
            assumption.doubt = fmt::format("{} has work that was never committed.", reading.name);
            break;
        case VersionKind::LateCommit:
            assumption.doubt = fmt::format("{} was committed after the deadline, at {}.", reading.name, time);
            // With no penalty the deadline is firm, but a zero would say that there was no work.
            if (settings.late_period_seconds == 0) assumption.holds_on = HoldsOn::Zero;
            break;
        case VersionKind::EarlierAttempt:
            assumption.kind = "ambiguous";
            assumption.doubt = fmt::format("The last attempt is graded, but there is an earlier one, of {}.", time);
            break;
        case VersionKind::Unread:
            assumption.doubt = fmt::format("The work could be on a branch of {} that could not be read.", reading.name);
            assumption.remedy = "Clone it again, or list the commit in the roster.";
            assumption.holds_on = HoldsOn::Zero;
            break;
    }
    return assumption;
}

class VersionAdder {
public:
    VersionAdder(const IntakeSettings& settings, Choice& choice) : settings_(settings), choice_(choice) {
        note(choice.answers);
        for (const OpenChoice& open : choice.open) {
            for (const OtherAnswers& other : open.others) note(other.answers);
        }
    }

    void add(WorkVersion version) {
        OpenChoice open{assumption_about(version, settings_)};
        Answers& all = version.choice.answers;
        std::erase_if(all, [](const auto& answer) { return answer.second.is_stub; });
        const bool is_attempt = version.kind == VersionKind::EarlierAttempt;
        if (is_attempt && !all.empty()) open.others.push_back({all, version.reading});
        if (version.kind != VersionKind::LateCommit) version.reading.submitted_at.reset();
        add_other(all, version.reading, open);
        for (OpenChoice& unsure : version.choice.open) {
            for (OtherAnswers& other : unsure.others) {
                other.answers.insert(all.begin(), all.end());
                add_other(std::move(other.answers), {.submitted_at = version.reading.submitted_at}, open);
            }
            // The same files on another branch have been asked about already.
            if (!is_attempt || !unsure.others.empty()) continue;
            unsure.assumption.holds_on = HoldsOn::Zero;
            choice_.open.push_back(std::move(unsure));
        }
        if (!open.others.empty() || version.kind == VersionKind::Unread) choice_.open.push_back(std::move(open));
        if (!is_attempt) return;
        choice_.documents.insert(choice_.documents.end(), version.choice.documents.begin(),
                                 version.choice.documents.end());
    }

private:
    void note(const Answers& answers) {
        for (const auto& [exercise, file] : answers) known_.emplace(exercise, file);
    }

    // Only if it has a file that no earlier reading has. A reading with a time of its own needs all its files.
    void add_other(Answers answers, const Reading& reading, OpenChoice& open) {
        const auto is_known = [&](const auto& answer) {
            const auto [first, last] = known_.equal_range(answer.first);
            return std::any_of(first, last, [&](const auto& other) { return other.second.is_same_as(answer.second); });
        };
        if (std::all_of(answers.begin(), answers.end(), is_known)) return;
        if (!reading.submitted_at) std::erase_if(answers, is_known);
        note(answers);
        open.others.push_back({std::move(answers), reading});
    }

    const IntakeSettings& settings_;
    Choice& choice_;
    std::multimap<std::string, ChosenFile> known_;
};

}  // namespace

void add_versions(std::vector<WorkVersion> versions, const IntakeSettings& settings, Choice& choice) {
    if (versions.empty()) return;
    // Work that was in time comes before a late copy of it, and a commit before the same files as they lie.
    std::stable_sort(versions.begin(), versions.end(),
                     [](const WorkVersion& left, const WorkVersion& right) { return left.kind < right.kind; });
    VersionAdder adder(settings, choice);
    for (WorkVersion& version : versions) adder.add(std::move(version));
}

}  // namespace cugrade
