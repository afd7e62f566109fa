#include "grader/intake/upload_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/intake/limits.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

std::string short_hash(const Commit& commit) { return commit.hash.substr(0, 12); }

Commit listed_commit(const Repository& repository, const std::vector<std::string>& hashes) {
    Commit commit = repository.find(hashes[0]);
    for (const std::string& hash : hashes) {
        if (!commit.hash.starts_with(hash))
            throw Refusal("is listed with different commits for the members of its group");
    }
    return commit;
}

// Its files are not taken from a commit, since it may be a library's, or a working folder that was never committed.
void notice_inner_clone(const fs::path& folder, const Place& place, Collected& collected) {
    constexpr int kDeepest = 3;
    if (type_on_disk(folder) != EntryType::Folder) return;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
         !error && entry != end; entry.increment(error)) {
        const bool is_unread = is_unread_folder(entry->path().filename().string());
        if (is_unread || entry.depth() == kDeepest) entry.disable_recursion_pending();
        if (is_unread || !is_repository(entry->path())) continue;
        collected.notices.push_back(
            {"commit", "", "",
             fmt::format("The deadline was not applied to the clone {}: its files count as they lie. To grade its "
                         "last commit in time, make it the student's own folder.",
                         place.inside(readable_name(entry->path().lexically_relative(folder).string())).origin)});
        return;
    }
}

}  // namespace

UploadReader::UploadReader(const IntakeSettings& settings, const Refusals& refusals, const std::vector<Party>& parties)
    : settings_(settings), refusals_(refusals) {
    if (settings.extended_until.empty()) return;
    std::vector<Student> students;
    for (const Party& party : parties) students.insert(students.end(), party.members.begin(), party.members.end());
    for (const auto& [who, until] : settings.extended_until) {
        for (const size_t index : students_named(students, who)) {
            Instant& latest = extension_by_id_[students[index].id];
            latest = std::max(latest, until);
        }
    }
}

// A group has one repository, and so the latest of its members' deadlines.
std::optional<Instant> UploadReader::deadline_of(const Party& party) const {
    std::optional<Instant> latest;
    for (const Student& student : party.members) {
        const auto extension = extension_by_id_.find(student.id);
        latest = std::max(latest, extension != extension_by_id_.end() ? extension->second : settings_.deadline);
    }
    return latest;
}

Collected UploadReader::collect(const Party& party) {
    Collected collected{Bundle(refusals_)};
    const bool commit_counts = !party.commits.empty() || deadline_of(party);
    for (size_t index = 0; index < party.uploads.size(); ++index) {
        const Upload& upload = *party.uploads[index];
        for (const UploadPart& part : upload.parts) {
            const Place place{part.name, readable_name(part.on_disk.filename().string()), index};
            const bool is_clone =
                !upload.is_from_platform && !refusals_.contains(part.on_disk) && is_repository(part.on_disk);
            if (!part.name.empty() && is_unread_path({part.name})) continue;
            if (part.is_typed_in) {
                collected.bundle.add_typed_in(place);
            } else if (part.is_superseded) {
                collected.bundle.add_or_refuse(place, [] { throw Refusal("is of an earlier attempt"); });
            } else if (is_clone && (commit_counts || is_bare_repository(part.on_disk))) {
                collected.bundle.add_or_refuse(place, [&] { add_clone(part.on_disk, place, party, collected); });
            } else if (!party.commits.empty()) {
                collected.bundle.add_or_refuse({"", place.origin, index}, [] {
                    throw Refusal("is not a clone, though the roster lists a commit for it");
                });
            } else {
                collected.bundle.add_from_disk(part.on_disk, place);
                if (commit_counts && !upload.is_from_platform) notice_inner_clone(part.on_disk, place, collected);
            }
        }
    }
    return collected;
}

void UploadReader::add_clone(const fs::path& clone, const Place& place, const Party& party, Collected& collected) {
    if (!scratch_) scratch_.emplace();
    const Repository repository(clone, scratch_->path() / "repository");
    const size_t notices = collected.notices.size();
    const Commit commit = party.commits.empty() ? last_in_time(repository, deadline_of(party), collected)
                                                : listed_commit(repository, party.commits);
    repository.add_files(commit, {"", place.origin + "@" + short_hash(commit), place.upload}, collected.bundle);
    if (!collected.commit || commit.time > collected.commit->time) collected.commit = commit;
    const bool is_at_tip = party.commits.empty() && collected.notices.size() == notices;
    if (is_at_tip && !is_bare_repository(clone)) notice_uncommitted(clone, place, collected);
    if (!party.commits.empty()) return;
    const std::optional<Commit> aside = repository.latest_outside(commit, deadline_of(party));
    if (!aside || aside->time <= commit.time) return;
    collected.notices.push_back(
        {"commit", "", "",
         fmt::format("{} is graded, but another branch has later work: {} of {}. To grade that, list it in the roster.",
                     short_hash(commit), short_hash(*aside), iso_time(aside->time, settings_.zone))});
}

Commit UploadReader::last_in_time(const Repository& repository, std::optional<Instant> deadline, Collected& collected) {
    const std::vector<Commit> history = repository.history();
    if (history.empty()) throw Refusal("has no commit on the branch that is checked out");
    if (!deadline) return history[0];
    has_trusted_dates_ = true;
    const auto chosen =
        std::find_if(history.begin(), history.end(), [&](const Commit& commit) { return commit.time <= *deadline; });
    const std::string last = fmt::format("{} of {}", short_hash(history[0]), iso_time(history[0].time, settings_.zone));
    if (chosen == history.end())
        throw Refusal(
            fmt::format("has no commit before the deadline (to grade its last, {}, list that in the roster)", last));
    if (chosen != history.begin()) {
        collected.notices.push_back(
            {"commit", "", "",
             fmt::format("{} is graded, without {} after the deadline. To grade the last, {}, list it in the roster.",
                         short_hash(*chosen), count_of(chosen - history.begin(), "commit"), last)});
    }
    return *chosen;
}

// A student's own working folder looks like a clone, and may hold more than they committed.
void UploadReader::notice_uncommitted(const fs::path& clone, const Place& place, Collected& collected) const {
    std::map<std::string, const Item*> committed;
    for (const Item& item : collected.bundle.items()) committed[item.place.path] = &item;
    Bundle working(refusals_);
    working.add_from_disk(clone, place);
    for (const Item& item : working.items()) {
        if (item.kind != FileKind::Source || !item.refusal.empty()) continue;
        const auto found = committed.find(item.place.path);
        if (found != committed.end() && decode_source(found->second->bytes) == decode_source(item.bytes)) continue;
        collected.notices.push_back(
            {"commit", "", "",
             fmt::format("{} has work that was never committed, and the commit is graded. To grade the "
                         "folder as it is, remove its .git.",
                         item.place.origin)});
        return;
    }
}

}  // namespace cugrade
