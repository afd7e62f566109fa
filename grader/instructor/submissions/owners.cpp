#include "grader/instructor/submissions/owners.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/submissions/pairing.hpp"
#include "grader/instructor/submissions/unicode.hpp"

namespace cugrade {
namespace {

Assumption may_be_theirs(const std::string& work, const std::string& id, HoldsOn holds_on) {
    return {.kind = "unmatched",
            .doubt = fmt::format("{} is no one's for sure, and could be theirs.", work),
            .remedy = fmt::format(
                "If it is, move it into a folder called {}, or name it in the roster's column `folder`.", id),
            .confirming = "leave it out",
            .holds_on = holds_on};
}

void doubt_both(Member& first, Member& second) {
    for (Member* member : {&first, &second}) {
        member->student.assumptions.push_back(
            {.kind = "unmatched",
             .doubt =
                 fmt::format("{} and {} could be two submissions of one student.", first.student.id, second.student.id),
             .remedy = fmt::format("If they are, remove one, or move both into a folder called {}.", first.student.id),
             .confirming = "grade them as two students"});
    }
}

// Two spellings of an id, or the id with the mark of a copy. Canvas's number stays when a student's name changes.
void doubt_copies(std::vector<Member>& members) {
    const auto keys_of = [](const Student& student) {
        const auto canvas = student.identities.find("canvas");
        if (canvas != student.identities.end()) return std::vector{"/" + canvas->second};
        return student.identities.empty() ? stems_behind(caseless(student.id)) : std::vector{student.id};
    };
    std::map<std::string, Member*> by_key;
    for (Member& member : members) {
        if (!member.uploads.empty()) by_key.emplace(keys_of(member.student)[0], &member);
    }
    for (Member& member : members) {
        if (member.uploads.empty()) continue;
        for (const std::string& key : keys_of(member.student)) {
            const auto other = by_key.find(key);
            if (other == by_key.end() || other->second == &member) continue;
            if (member.row == nullptr || other->second->row == nullptr) doubt_both(*other->second, member);
            break;
        }
    }
}

// Work that the platform knows by a number is not that of a student who has another.
bool could_belong_to(const Student& stranger, const Student& listed) {
    return std::none_of(stranger.identities.begin(), stranger.identities.end(), [&](const auto& identity) {
        return identity.first != "email" && listed.identities.contains(identity.first);
    });
}

}  // namespace

void doubt_owners(std::vector<Member>& members, const std::vector<std::string>& loose_work, bool has_roster) {
    doubt_copies(members);
    std::vector<Student> unowned;
    for (const std::string& name : loose_work) unowned.push_back({.id = name});
    for (const Member& member : members) {
        if (has_roster && member.row == nullptr) unowned.push_back(member.student);
    }
    for (Member& member : members) {
        Student& student = member.student;
        if (!student.assumptions.empty() || (has_roster && member.row == nullptr)) continue;
        const RosterRow row = member.row != nullptr ? *member.row : RosterRow{.id = student.id};
        const auto is_possible = [&](const Student& work) { return could_belong_to(work, student); };
        const auto is_named = [&](const Student& work) { return is_possible(work) && mentions(work.id, row); };
        auto work = std::find_if(unowned.begin(), unowned.end(), is_named);
        if (work != unowned.end() && member.if_absent.empty()) {
            student.assumptions.push_back(may_be_theirs(work->id, student.id, HoldsOn::AnyChange));
        } else if (work = std::find_if(unowned.begin(), unowned.end(), is_possible); work != unowned.end()) {
            member.if_absent.push_back(may_be_theirs(work->id, student.id, HoldsOn::Zero));
        }
    }
}

}  // namespace cugrade
