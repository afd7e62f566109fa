#include "grader/instructor/submissions/upload_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "grader/instructor/submissions/clone_commits.hpp"
#include "grader/instructor/submissions/limits.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

Place at_commit(const Place& clone, const Commit& commit) {
    return {clone.path, clone.origin + "@" + commit.hash.substr(0, 12), clone.upload};
}

Commit listed_commit(const Repository& repository, const std::vector<std::string>& hashes) {
    Commit commit = repository.find(hashes[0]);
    for (const std::string& hash : hashes) {
        if (!commit.hash.starts_with(hash))
            throw Refusal("is listed with different commits for the members of its group");
    }
    return commit;
}

// The clones that lie in a student's folder, a few folders down.
std::vector<fs::path> inner_clones(const fs::path& folder) {
    constexpr int kDeepest = 3;
    std::vector<fs::path> clones;
    if (type_on_disk(folder) != EntryType::Folder) return clones;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
         !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        const bool is_unread = is_unread_folder(name) || is_build_folder(name);
        const bool is_clone = !is_unread && is_repository(entry->path());
        if (is_unread || is_clone || entry.depth() == kDeepest) entry.disable_recursion_pending();
        if (is_clone) clones.push_back(entry->path());
    }
    std::sort(clones.begin(), clones.end());
    return clones;
}

// A clone beside the work, rather than around it, is a library's.
bool could_hold_work(const Place& clone, const Answers& answers) {
    const auto lies_there = [&](const auto& answer) { return answer.second.origin.starts_with(clone.origin + "/"); };
    const auto is_stub = [](const auto& answer) { return answer.second.is_stub; };
    return std::any_of(answers.begin(), answers.end(), lies_there) ||
           std::all_of(answers.begin(), answers.end(), is_stub);
}

Place place_of(const UploadPart& part, size_t upload) {
    return {part.name, readable_name(part.on_disk.filename().string()), upload};
}

void add_part(const UploadPart& part, size_t upload, Bundle& bundle) {
    if (!part.name.empty() && is_unread_path({part.name})) return;
    if (part.is_typed_in) return bundle.add_typed_in(part.on_disk, place_of(part, upload));
    bundle.add_from_disk(part.on_disk, place_of(part, upload));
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

// Adds the files as they lie, and returns the clones among them.
std::vector<UploadReader::Clone> UploadReader::add_uploads(const Party& party, Bundle& bundle) const {
    const std::optional<Instant> deadline = deadline_of(party);
    const std::optional<Instant> listed_time = party.members[0].submitted_at;
    std::vector<Clone> clones;
    for (size_t index = 0; index < party.uploads.size(); ++index) {
        const Upload& upload = *party.uploads[index];
        for (const UploadPart& part : upload.parts) {
            const Place place = place_of(part, index);
            const bool may_be_clone = !upload.is_from_platform && !refusals_.contains(part.on_disk);
            const size_t count = clones.size();
            if (may_be_clone && is_repository(part.on_disk)) {
                clones.push_back({part.on_disk, place, deadline ? std::max(deadline, listed_time) : std::nullopt});
            } else if (may_be_clone) {
                // Where the roster says when a folder was handed in, its files count as they lie.
                for (const fs::path& inner : inner_clones(part.on_disk)) {
                    clones.push_back({inner,
                                      place.inside(readable_name(inner.lexically_relative(part.on_disk).string())),
                                      listed_time ? std::nullopt : deadline});
                }
            }
            if (clones.size() == count && !party.commits.empty()) {
                bundle.add_or_refuse({"", place.origin, index},
                                     [] { throw Refusal("is not a clone, though the roster lists a commit for it"); });
            } else if (!may_be_clone || !is_bare_repository(part.on_disk)) {
                add_part(part, index, bundle);
            }
        }
    }
    return clones;
}

// Returns the commit whose files have taken the place of the clone's, if any.
std::optional<Commit> UploadReader::add_clone(const Clone& clone, const Party& party, Bundle& bundle,
                                              std::vector<WorkVersion>& versions) {
    const bool takes_commit = clone.is_read_at_commit(party);
    std::optional<Commit> taken;
    const auto read = [&] {
        if (!scratch_) scratch_.emplace();
        const Repository repository(clone.folder, scratch_->path() / "repository");
        const auto add_version = [&](WorkVersion::Kind kind, const Commit& commit) {
            const Place place = at_commit(clone.place, commit);
            Bundle files(refusals_, false);
            repository.add_files(commit, place, files);
            versions.push_back(
                {kind, {{}, place.origin, commit.hash, commit.time}, choose_files(files, settings_, claims_)});
        };
        const int64_t period_seconds =
            settings_.late_period_seconds > 0 ? settings_.late_period_seconds : kSecondsInDay;
        CloneCommits commits = party.commits.empty() ? commits_of(repository, clone.deadline, period_seconds)
                                                     : CloneCommits{listed_commit(repository, party.commits)};
        if (commits.graded && !takes_commit) commits.aside.push_back(*commits.graded);
        if (commits.graded && takes_commit)
            repository.add_files(*commits.graded, at_commit(clone.place, *commits.graded), bundle);
        if (takes_commit) taken = commits.graded;
        try {
            for (const Commit& commit : commits.aside) add_version(WorkVersion::Kind::Branch, commit);
            for (const Commit& commit : commits.late) add_version(WorkVersion::Kind::LateCommit, commit);
        } catch (const Refusal&) {
            commits.is_whole = false;
        }
        if (!commits.is_whole) versions.push_back({WorkVersion::Kind::Unread, {.name = clone.place.origin}});
    };
    if (takes_commit) {
        has_trusted_dates_ = has_trusted_dates_ || (clone.deadline && party.commits.empty());
        bundle.remove_folder(clone.place);
        bundle.add_or_refuse({"", clone.place.origin, clone.place.upload}, read);
        return taken;
    }
    try {
        read();
    } catch (const Refusal&) {
        versions.push_back({WorkVersion::Kind::Unread, {.name = clone.place.origin}});
    }
    return std::nullopt;
}

std::vector<WorkVersion> UploadReader::earlier_attempts_of(const Party& party) const {
    std::vector<WorkVersion> versions;
    for (const Upload* upload : party.uploads) {
        for (const auto& [time, parts] : upload->earlier_attempts) {
            Bundle bundle = new_bundle();
            for (const UploadPart& part : parts) add_part(part, 0, bundle);
            versions.push_back({WorkVersion::Kind::EarlierAttempt,
                                {.name = "attempt " + iso_time(time, settings_.zone), .submitted_at = time},
                                choose_files(bundle, settings_, claims_)});
        }
    }
    return versions;
}

Collected UploadReader::collect(const Party& party) {
    if (party.uploads.empty()) return {};
    Bundle bundle = new_bundle();
    const std::vector<Clone> clones = add_uploads(party, bundle);
    Collected collected{choose_files(bundle, settings_, claims_)};
    std::vector<WorkVersion> versions = earlier_attempts_of(party);
    std::vector<std::string> replaced;  // The origins of the clones whose files no longer count as they lie.
    for (const Clone& clone : clones) {
        if (!clone.place.path.empty() && !could_hold_work(clone.place, collected.choice.answers)) continue;
        const std::optional<Commit> commit = add_clone(clone, party, bundle, versions);
        if (clone.is_read_at_commit(party)) replaced.push_back(clone.place.origin);
        if (!commit || commit->time < collected.committed_at) continue;
        collected.commit = commit->hash;
        collected.committed_at = commit->time;
    }
    if (!replaced.empty()) {
        Choice as_they_lie = std::exchange(collected.choice, choose_files(bundle, settings_, claims_));
        if (party.commits.empty())
            versions.push_back({WorkVersion::Kind::Uncommitted, {.name = replaced[0]}, std::move(as_they_lie)});
    }
    for (const auto& [exercise, answer] : collected.choice.answers) {
        const auto holds_it = [&, &file = answer](const std::string& clone) {
            return file.origin.starts_with(clone + "@");
        };
        if (!answer.is_stub && std::none_of(replaced.begin(), replaced.end(), holds_it)) collected.committed_at.reset();
    }
    add_versions(std::move(versions), settings_, collected.choice);
    return collected;
}

}  // namespace cugrade
