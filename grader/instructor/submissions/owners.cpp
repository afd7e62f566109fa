// Where the names of folders and files leave it unsure whose work is whose.
#include <algorithm>

#include "grader/instructor/submissions/groups.hpp"

namespace cugrade {
namespace {

Assumption may_be_theirs(const std::string& work, const std::string& id, HoldsOn holds_on) {
    const std::string remedy =
        "If it is, move it into a folder called " + id + ", or name it in the roster's column `folder`.";
    return {"unmatched", "", work + " is no one's for sure, and could be theirs.", remedy, "leave it out", holds_on};
}

// Two spellings of an id, or the id with the mark of a copy. Canvas's number stays when a student's name changes.
void doubt_copies(std::vector<Member>& members) {
    const auto keys_of = [](const Student& student) {
        if (student.identities.contains("canvas")) return std::vector{"/" + student.identity("canvas")};
        return student.identities.empty() ? stems_behind(caseless(student.id)) : std::vector{student.id};
    };
    std::map<std::string, Member*> by_key;
    for (Member& member : members) {
        if (!member.uploads.empty()) by_key.emplace(keys_of(member.student)[0], &member);
    }
    for (Member& second : members) {
        for (const std::string& key : keys_of(second.student)) {
            if (second.uploads.empty() || !by_key.contains(key) || by_key[key] == &second) continue;
            Member& first = *by_key[key];
            if (first.row != nullptr && second.row != nullptr) break;
            const std::string& id = first.student.id;
            const Assumption are_two{
                .kind = "unmatched",
                .doubt = id + " and " + second.student.id + " could be two submissions of one student.",
                .remedy = "If they are, remove one, or move both into a folder called " + id + ".",
                .confirming = "grade them as two students"};
            for (Member* member : {&first, &second}) member->student.assumptions.push_back(are_two);
            break;
        }
    }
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
        // Work that the platform knows by a number is not that of a student who has another.
        const auto has_another = [&](const auto& known) {
            return known.first != "email" && student.identities.contains(known.first);
        };
        const auto is_possible = [&](const Student& work) {
            return std::ranges::none_of(work.identities, has_another);
        };
        const auto is_named = [&](const Student& work) { return is_possible(work) && mentions(work.id, row); };
        if (auto work = std::ranges::find_if(unowned, is_named); work != unowned.end() && member.if_absent.empty())
            student.assumptions.push_back(may_be_theirs(work->id, student.id, HoldsOn::AnyChange));
        else if (work = std::ranges::find_if(unowned, is_possible); work != unowned.end())
            member.if_absent.push_back(may_be_theirs(work->id, student.id, HoldsOn::Zero));
    }
}

}  // namespace cugrade
