// Compares one student's work with what earlier runs had.
#include <algorithm>

#include "grader/instructor/marks/marking.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// 7009 for name_4001_7009_kernel.cu. In a group's upload, the first number may be another member's.
uint64_t canvas_upload_number(const Student& student, const std::string& origin) {
    const std::vector<std::string> words = split(origin, '_');
    for (size_t index = 1; index + 2 < words.size() && student.identities.contains("canvas"); ++index) {
        const std::string& user = words[index];
        const bool is_user = user == student.identities.at("canvas") || (is_digits(user) && user.size() > 3);
        if (is_user && is_digits(words[index + 1])) return std::strtoull(words[index + 1].c_str(), nullptr, 10);
    }
    return 0;
}

// Returns false, and adds nothing, if it is older than the newest version or a return to one that was replaced.
bool add_version(std::vector<PastVersion>& versions, PastVersion now) {
    if (!versions.empty() && versions.back().digest == now.digest) {
        versions.back() = {now.digest, now.time, std::max(now.upload, versions.back().upload)};
        return true;
    }
    const PastVersion newest = versions.empty() ? PastVersion{} : versions.back();
    const auto is_before = [](auto first, auto second) { return first > 0 && first < second; };
    const bool is_older = is_before(now.time, newest.time) || is_before(now.upload, newest.upload);
    const bool is_newer = is_before(newest.time, now.time) || is_before(newest.upload, now.upload);
    if (is_older || (!is_newer && std::ranges::count(versions, now.digest, &PastVersion::digest) > 0)) return false;
    versions.push_back(std::move(now));
    return true;
}

}  // namespace

std::string digest_of_own_work(const StudentMarking& marking, size_t part) {
    const Student& student = marking.student;
    if (part >= marking.policy.exercises.size()) {
        std::set<std::string> hashes;
        for (const Document& document : student.documents) hashes.insert(document.sha256);
        return short_digest({hashes.begin(), hashes.end()});
    }
    const std::string id = marking.policy.part(part).id;
    for (const Override* entry : marking.overrides) {
        if (entry->replaced.contains({student.id, id})) return short_digest({entry->replaced.at({student.id, id})});
    }
    return short_digest({student.files.contains(id) ? student.files.at(id).sha256 : ""});
}

void check_earlier_work(StudentMarking& marking) {
    const Student& student = marking.student;
    const Policy& policy = marking.policy;
    marking.past.has_handed_in |= student.submitted;
    if (marking.past.has_handed_in && !student.submitted) {
        // A mark that is kept would escape its late penalty.
        const HoldsOn holds_on = policy.late.percent > 0 ? HoldsOn::AnyChange : HoldsOn::Zero;
        assume(marking, {"regrade", "", "An earlier run graded their work, but these submissions have none of it.",
                         kGradeAllDownloads, "drop the earlier work", holds_on});
    }
    bool is_time_stale = false;
    for (size_t part = 0; part < policy.part_count() && student.submitted; ++part) {
        const std::string id = policy.part(part).id;
        const bool is_manual = part >= policy.exercises.size();
        PastMark& earlier = marking.past.marks[id];
        const bool has_work = is_manual ? !student.documents.empty() : marking.marked.marks[part].has_work();
        const bool may_have_work = std::ranges::count(student.assumptions, id, &Assumption::exercise) > 0;
        const WorkSeen seen = has_work ? WorkSeen::Sure : may_have_work ? WorkSeen::Possible : WorkSeen::None;
        if (seen < earlier.work && !is_manual) {
            const double best = earlier.best_share * policy.part(part).max_points;
            const std::string doubt = "An earlier run " + (best > 0 ? "gave " + points_text(best) : "had a file") +
                                      " for this exercise, but now they have no work for it.";
            const std::string remedy = kGradeAllDownloads + std::string(best > 0 ? " Or use --keep-higher." : "");
            assume(marking, {"regrade", id, doubt, remedy, "give a zero", HoldsOn::Zero});
        }
        earlier.work = std::max(earlier.work, seen);
        if (!has_work && !earlier.versions.empty()) continue;

        PastVersion now{digest_of_own_work(marking, part), student.submitted_at.value_or(0)};
        if (student.files.contains(id)) now.upload = canvas_upload_number(student, student.files.at(id).origin);
        const auto has_that_time = [&](const PastVersion& one) {
            return one.time == now.time && one.digest != now.digest;
        };
        if (add_version(earlier.versions, now)) {
            is_time_stale |= now.time != 0 && std::ranges::any_of(earlier.versions, has_that_time);
        } else {
            assume(marking,
                   {"regrade", id, "An earlier run had newer work of theirs, so this may be an older download.",
                    "Grade the newest download.", "grade this work"});
        }
    }
    if (!is_time_stale) return;
    Assumption stale{"late", "", "Their work has changed since an earlier run, but its time of submission has not.",
                     "Update the worksheet or roster that gives the time, or add the override " +
                         override_row(student.id, "", "time", "TIME") + ".",
                     "keep that time"};
    stale.others = {{.late_percent = late_percent(kFarFuture, marking.lateness.deadline, policy.late)}};
    assume_of_total(marking, stale);
}

}  // namespace cugrade
