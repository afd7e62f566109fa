#include "grader/instructor/submissions/parties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "grader/instructor/submissions/group_work.hpp"
#include "grader/instructor/submissions/owners.hpp"
#include "grader/instructor/submissions/pairing.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// A group of more students is probably a section, or a word for "no group" that cugrade does not know.
constexpr size_t kLargestGroup = 8;

Assumption may_have_handed_in(std::string doubt, std::string remedy) {
    return {.kind = "unmatched", .doubt = std::move(doubt), .remedy = std::move(remedy), .confirming = "give a zero"};
}

Assumption has_no_sure_submission() {
    return may_have_handed_in("They may have handed something in, but no submission is theirs for sure.",
                              "Put its id in the roster's column `folder`.");
}

class PartyFormer {
public:
    PartyFormer(std::vector<RosterRow> roster, std::vector<Notice>& notices)
        : roster_(std::move(roster)), notices_(notices) {
        std::map<std::string, int> rows_by_folder;
        for (const RosterRow& row : roster_) ++rows_by_folder[row.folder];
        for (RosterRow& row : roster_) {
            std::string& group = row.student.group;
            // Those who share a repository are a group, whether or not the roster says so.
            const bool shares_folder = !row.folder.empty() && rows_by_folder[row.folder] > 1;
            if (shares_folder && group.empty()) group = row.folder;
            if (!group.empty()) groups_by_name_[bare_letters(group)].insert(caseless(group));
            if (shares_folder)
                groups_by_name_[bare_letters(row.folder)].insert(caseless(group));
            else
                personal_names_.insert(caseless(row.folder));
            personal_names_.insert(caseless(row.id));
            for (const auto& identity : row.student.identities) personal_names_.insert(caseless(identity.second));
        }
    }

    std::vector<Party> form(const Uploads& uploads) {
        list_submitters(uploads.all());
        if (!roster_.empty()) add_roster();
        doubt_owners(members_, uploads.loose_work(), !roster_.empty());
        part_unlikely_groups();
        return gather_parties();
    }

private:
    // The group that an upload is named for, as "Team 3" or "lab1-team-3"; empty if there is none, or two.
    std::string group_named_by(const Student& submitter) const {
        const std::string letters = bare_letters(submitter.name);
        const bool says_group = letters.find("team") != std::string::npos || letters.find("group") != std::string::npos;
        for (const std::string& name : {submitter.name, submitter.id.substr(assignment_size_)}) {
            const bool may_be_student =
                !submitter.identities.contains("moodle") && (name == submitter.name || !says_group);
            if (may_be_student && personal_names_.contains(caseless(name))) return "";
            const auto found = groups_by_name_.find(bare_letters(name));
            if (found != groups_by_name_.end() && found->second.size() == 1) return *found->second.begin();
        }
        return "";
    }

    void list_submitters(const std::vector<Upload>& uploads) {
        std::vector<std::string> ids;
        for (const Upload& upload : uploads) {
            for (const Student& submitter : upload.submitters) ids.push_back(submitter.id);
        }
        assignment_size_ = shared_prefix(ids).size();
        std::map<std::string, size_t> member_by_id;
        for (const Upload& upload : uploads) {
            for (const Student& submitter : upload.submitters) {
                // Canvas and Gradescope name a member. Moodle gives the group's own number, which a student may have
                // too.
                const bool may_be_group = submitter.identities.empty() || submitter.identities.contains("moodle");
                if (const std::string group = group_named_by(submitter); may_be_group && !group.empty()) {
                    group_uploads_[group].push_back(&upload);
                    continue;
                }
                const auto [known, is_new] = member_by_id.emplace(submitter.id, members_.size());
                if (is_new) members_.push_back({submitter});
                members_[known->second].uploads.push_back(&upload);
            }
        }
    }

    std::vector<NamesOfNumber> names_by_number(const std::string& platform) const {
        std::map<std::string, std::string> listed;
        for (const RosterRow& row : roster_) {
            if (row.student.identities.contains(platform) && row.student.name != row.id)
                listed[comparable(row.student.identities.at(platform))] = row.student.name;
        }
        std::vector<NamesOfNumber> names;
        for (const Member& member : members_) {
            const Student& submitter = member.student;
            if (!submitter.identities.contains(platform)) continue;
            if (const auto row = listed.find(comparable(submitter.identities.at(platform))); row != listed.end())
                names.push_back({submitter.name, row->second});
        }
        return names;
    }

    void find_unlisted_groups() {
        unlisted_group_ = moodle_group_among(names_by_number("moodle"));
        if (!unlisted_group_.empty()) {
            for (Member& member : members_) member.student.identities.erase("moodle");
        } else if (!roster_[0].tells_group) {
            unlisted_group_ = canvas_group_among(names_by_number("canvas"));
        }
    }

    void add_roster() {
        find_unlisted_groups();
        std::vector<Student> submitters;
        submitters.reserve(members_.size());
        for (const Member& member : members_) submitters.push_back(member.student);
        const Pairing pairing = pair_with_roster(submitters, roster_);
        std::vector<bool> is_paired(roster_.size());
        for (const auto& [submitter, row] : pairing.row_by_submitter) {
            is_paired[row] = true;
            add_row(members_[submitter], roster_[row]);
        }
        std::erase_if(members_, [&](const Member& member) { return member.row == nullptr && goes_to_a_group(member); });

        std::set<std::string> taken_ids;
        for (const Member& member : members_) {
            taken_ids.insert(member.student.id);
            if (member.row != nullptr) continue;

            notices_.push_back({"unmatched", member.student.id, "",
                                "No one row of the roster is theirs. Their work is graded; to match it, put this id in "
                                "the roster's column `folder`."});
        }
        // If no one matches, it is the roster that is at fault.
        const bool matches_no_one = pairing.row_by_submitter.empty() && group_uploads_.empty();
        for (size_t index = 0; index < roster_.size(); ++index) {
            if (is_paired[index]) continue;
            const RosterRow& row = roster_[index];
            Member member{row.student, {}, &row};
            if (!unlisted_group_.empty()) {
                member.if_absent.push_back(may_have_handed_in(
                    fmt::format("They may be in a group that handed something in: `{}` looks like a group's name.",
                                unlisted_group_),
                    "Use a roster with a column `group`, and `none` there for those who work alone."));
            } else if (matches_no_one || pairing.doubtful_rows.contains(index)) {
                member.if_absent.push_back(has_no_sure_submission());
            }
            if (member.student.name.empty()) member.student.name = member.student.id;
            while (!taken_ids.insert(member.student.id).second)
                member.student.id += "_" + sha256(member.student.name).substr(0, 4);
            members_.push_back(std::move(member));
        }
    }

    static void add_row(Member& member, const RosterRow& row) {
        member.row = &row;
        Student& student = member.student;
        if (!row.student.name.empty() && row.student.name != row.id) student.name = row.student.name;
        student.group = row.student.group;
        student.identities.insert(row.student.identities.begin(), row.student.identities.end());
        // The roster's id is another name for them, which an extension or an override may use.
        if (!row.id.empty() && row.id != student.id) student.identities.emplace("roster", row.id);
    }

    bool goes_to_a_group(const Member& member) {
        const std::string group = group_named_by(member.student);
        if (group.empty()) return false;
        group_uploads_[group].insert(group_uploads_[group].end(), member.uploads.begin(), member.uploads.end());
        return true;
    }

    // No files are shared through a group that is called 0, or is very large, unless an upload has its name.
    void part_unlikely_groups() {
        std::map<std::string, std::vector<Member*>> groups;
        for (Member& member : members_) groups[caseless(member.student.group)].push_back(&member);
        groups.erase("");
        for (const auto& [name, group] : groups) {
            const bool is_unlikely =
                group.size() > kLargestGroup || comparable(name) == "0" || name == "-1" || name == "x";
            if (!is_unlikely || group_uploads_.contains(name)) continue;
            const bool has_work =
                std::any_of(group.begin(), group.end(), [](const Member* one) { return !one->uploads.empty(); });
            for (Member* member : group) {
                const std::string written = std::exchange(member->student.group, "");
                if (!has_work) continue;
                member->if_absent.push_back(may_have_handed_in(
                    fmt::format("They handed in nothing themselves, and `{}`, with {}, may not be a real group.",
                                written, count_of(group.size(), "member")),
                    "If it is, give it another name in the roster, or name its submission in the column `folder`. If "
                    "it is not, write `none`."));
            }
        }
    }

    // Members are of one party if they share a group or an upload.
    std::vector<Party> gather_parties() {
        std::vector<size_t> leaders(members_.size());
        std::iota(leaders.begin(), leaders.end(), 0);
        const auto leader_of = [&](size_t index) {
            while (leaders[index] != index) index = leaders[index] = leaders[leaders[index]];
            return index;
        };
        std::map<std::string, size_t> first_in_group;
        std::map<const Upload*, size_t> first_with_upload;
        for (size_t index = 0; index < members_.size(); ++index) {
            const auto join_with = [&](size_t other) { leaders[leader_of(index)] = leader_of(other); };
            const std::string group = caseless(members_[index].student.group);
            if (!group.empty()) join_with(first_in_group.emplace(group, index).first->second);
            for (const Upload* upload : members_[index].uploads)
                join_with(first_with_upload.emplace(upload, index).first->second);
        }
        std::map<size_t, std::vector<const Member*>> members_by_leader;
        for (size_t index = 0; index < members_.size(); ++index)
            members_by_leader[leader_of(index)].push_back(&members_[index]);
        std::vector<Party> parties;
        parties.reserve(members_by_leader.size());
        for (const auto& party : members_by_leader) parties.push_back(make_party(party.second));
        return parties;
    }

    Party make_party(const std::vector<const Member*>& members) {
        std::set<const Upload*> uploads;
        std::set<std::string> commits;
        Student listed;  // With the latest of the roster's times.
        std::vector<Assumption> assumptions;
        Party party;
        for (const Member* member : members) {
            party.members.push_back(member->student);
            assumptions.insert(assumptions.end(), member->student.assumptions.begin(),
                               member->student.assumptions.end());
            uploads.insert(member->uploads.begin(), member->uploads.end());
            if (member->row == nullptr) continue;
            const std::vector<const Upload*>& shared = group_uploads_[caseless(member->student.group)];
            uploads.insert(shared.begin(), shared.end());
            if (member->row->student.submitted_at > listed.submitted_at) listed = member->row->student;
            if (!member->row->student.commit.empty()) commits.insert(caseless(member->row->student.commit));
        }
        party.uploads.assign(uploads.begin(), uploads.end());
        party.commits.assign(commits.begin(), commits.end());
        for (const Member* member : members) {
            if (uploads.empty() && assumptions.empty() && !member->if_absent.empty())
                assumptions = {member->if_absent[0]};
        }
        // A time or a commit says that they did hand something in.
        if (uploads.empty() && assumptions.empty() && (listed.submitted_at || !commits.empty()))
            assumptions = {has_no_sure_submission()};
        share_out(party, listed, assumptions);
        return party;
    }

    void share_out(Party& party, const Student& listed, const std::vector<Assumption>& assumptions) {
        std::optional<Instant> uploaded_time;
        Punctuality punctuality = Punctuality::Unknown;
        bool is_moodle_group_work = false;
        for (const Upload* upload : party.uploads) {
            const Student& submitter = upload->submitters[0];
            uploaded_time = std::max(uploaded_time, submitter.submitted_at);
            punctuality = std::max(punctuality, submitter.punctuality);
            if (submitter.identities.contains("moodle") &&
                (!unlisted_group_.empty() || !group_named_by(submitter).empty()))
                is_moodle_group_work = true;
        }
        for (Student& student : party.members) {
            if (student.group.empty() && party.members.size() > 1) student.group = "with " + party.members[0].id;
            student.submitted_at = listed.submitted_at ? listed.submitted_at : uploaded_time;
            student.has_date_only = listed.has_date_only;
            student.has_typed_time = listed.has_typed_time;
            student.punctuality = punctuality;
            student.is_moodle_group_work = is_moodle_group_work;
            student.submitted = !party.uploads.empty();
            student.assumptions = assumptions;
            student.commit.clear();
            if (party.uploads.empty())
                notices_.push_back({"missing", student.id, "", "They are on the roster, and handed in nothing."});
        }
    }

    std::vector<RosterRow> roster_;
    std::vector<Notice>& notices_;
    std::map<std::string, std::set<std::string>> groups_by_name_;  // By the bare letters of their own, or a folder's.
    std::map<std::string, std::vector<const Upload*>> group_uploads_;
    std::vector<Member> members_;
    std::set<std::string> personal_names_;
    size_t assignment_size_ = 0;  // Of what all the uploads' names start with.

    std::string unlisted_group_;  // One that the download seems to name, and whose members the roster does not give.
};

}  // namespace

std::vector<Party> form_parties(const Uploads& uploads, const std::vector<RosterRow>& roster,
                                std::vector<Notice>& notices) {
    return PartyFormer(roster, notices).form(uploads);
}

}  // namespace cugrade
