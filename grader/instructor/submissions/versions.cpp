// Turns each version of a student's work into another reading.
#include <algorithm>

#include "grader/instructor/submissions/work.hpp"

namespace cugrade {
namespace {

Assumption assumption_about(const WorkVersion& version, const SubmissionSettings& settings) {
    using enum WorkVersion::Kind;
    const std::string& name = version.reading.name;
    const std::string time = iso_time(version.reading.submitted_at.value_or(0), settings.zone);
    const auto doubt = [](const std::string& text, HoldsOn holds_on = HoldsOn::Gain, const char* kind = "commit",
                          const char* remedy = "") {
        return Assumption{kind, "", text, remedy, "leave it out", holds_on};
    };
    switch (version.kind) {
        case LastCommit: return doubt("The files are graded as they lie, but the last commit differs: " + name + ".");
        case Branch: return doubt("Another branch has work: " + name + ".");
        case Uncommitted: return doubt(name + " has work that was never committed.");
        case Removed: return doubt(name + ", of " + time + ", has work that was removed or stashed.", HoldsOn::Zero);
        // With no penalty the deadline is firm, but a zero would say that there was no work.
        case LateCommit:
            return doubt(name + " was committed after the deadline, at " + time + ".",
                         settings.late_period_seconds == 0 ? HoldsOn::Zero : HoldsOn::Gain);
        case EarlierAttempt:
            return doubt("The last attempt is graded, but there is an earlier one, of " + time + ".", HoldsOn::Gain,
                         "ambiguous");
        case EarlierUpload:
            return doubt("The time of the last upload counts, but some files were there by " + time + ".",
                         HoldsOn::Gain, "late");
        case Unread: break;
    }
    return doubt("The work could be on a branch of " + name + " that could not be read.", HoldsOn::Zero, "commit",
                 "Clone it again, or list the commit in the roster.");
}

}  // namespace

void add_versions(std::vector<WorkVersion> versions, const SubmissionSettings& settings, Choice& choice) {
    using enum WorkVersion::Kind;
    std::multimap<std::string, ChosenFile> known(choice.answers.begin(), choice.answers.end());
    for (const OpenChoice& open : choice.open) {
        for (const OtherFiles& other : open.others) known.insert(other.answers.begin(), other.answers.end());
    }
    const auto is_known = [&](const auto& answer) {
        const auto [first, last] = known.equal_range(answer.first);
        return std::any_of(first, last, [&](const auto& other) { return other.second.is_same_as(answer.second); });
    };
    std::ranges::stable_sort(versions, {}, &WorkVersion::kind);
    for (WorkVersion& version : versions) {
        OpenChoice open{assumption_about(version, settings)};
        // Only if it has a file that no earlier reading has. A reading with a time of its own needs all its files.
        const auto add_other = [&](ChosenFiles answers, const Reading& reading) {
            if (std::ranges::all_of(answers, is_known)) return;
            if (!reading.submitted_at) std::erase_if(answers, is_known);
            known.insert(answers.begin(), answers.end());
            open.others.push_back({std::move(answers), reading});
        };
        ChosenFiles& all = version.choice.answers;
        std::erase_if(all, [](const auto& answer) { return answer.second.is_stub; });
        const bool is_attempt = version.kind == EarlierAttempt;
        const bool is_earlier = is_attempt || version.kind == EarlierUpload;
        if (is_earlier && !all.empty()) open.others.push_back({all, version.reading});
        if (version.kind != LateCommit) version.reading.submitted_at.reset();
        // The name of an attempt stands for all of it, with its time. Its files can also be chosen one by one.
        add_other(all, is_earlier ? Reading() : version.reading);
        for (OpenChoice& unsure : version.choice.open) {
            for (OtherFiles& other : unsure.others) {
                other.answers.insert(all.begin(), all.end());
                add_other(other.answers, {.submitted_at = version.reading.submitted_at});
            }
            // Any other version has the same files, which have been asked about already.
            if (!is_attempt || !unsure.others.empty()) continue;
            unsure.assumption.holds_on = HoldsOn::Zero;
            choice.open.push_back(unsure);
        }
        if (!open.others.empty() || version.kind == Unread) choice.open.push_back(std::move(open));
        if (is_attempt) std::ranges::copy(version.choice.documents, std::back_inserter(choice.documents));
    }
}

}  // namespace cugrade
