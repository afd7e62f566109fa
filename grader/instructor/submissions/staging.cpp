#include "grader/instructor/submissions/staging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/paths.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kStagingMark = ".cugrade-staging";

using StagedFiles = std::map<fs::path, const std::string*>;

// Returns whether anything is left.
bool remove_stale(const fs::path& path, const StagedFiles& wanted) {
    const fs::file_status status = fs::symlink_status(path);
    bool is_kept = fs::is_regular_file(status) && wanted.contains(path) && read_file(path) == *wanted.at(path);
    if (fs::is_directory(status)) {
        for (const fs::path& entry : entries_in(path)) is_kept = remove_stale(entry, wanted) || is_kept;
    }
    if (!is_kept) fs::remove(path);
    return is_kept;
}

std::map<std::string, HandedIn> plan_files(const Answers& answers, const fs::path& folder, StagedFiles& wanted) {
    std::map<std::string, HandedIn> files;
    for (const auto& [exercise, answer] : answers) {
        const fs::path home = folder / exercise;
        wanted[home / "kernel.cu"] = &answer.bytes;
        for (const auto& [name, bytes] : answer.headers) wanted[home / name] = &bytes;
        files[exercise] = {home / "kernel.cu", answer.origin, sha256(answer.bytes)};
    }
    return files;
}

}  // namespace

Staging::Staging(const fs::path& folder, const fs::path& submissions) : folder_(folder) {
    if (lies_within(folder, submissions) || lies_within(submissions, folder)) {
        throw Error(fmt::format(
            "{} would be written to, and it overlaps the submissions in {}. Choose an output folder outside them.",
            printable(folder.string()), printable(submissions.string())));
    }
    if (fs::exists(folder / kStagingMark)) return;
    const auto is_visible = [](const fs::path& entry) { return !entry.filename().native().starts_with('.'); };
    const std::vector<fs::path> entries = fs::is_directory(folder) ? entries_in(folder) : std::vector<fs::path>();
    if (std::any_of(entries.begin(), entries.end(), is_visible)) {
        throw Error(
            fmt::format("{} holds files that cugrade did not put there. Move them, or choose another output folder.",
                        printable(folder.string())));
    }
    write_file(folder / kStagingMark, "format: 1\n");
    // Where only file modes confine the compiler, a student could otherwise include another's answer.
    std::error_code has_no_modes;
    fs::permissions(folder, fs::perms::others_all | fs::perms::group_all, fs::perm_options::remove, has_no_modes);
}

void Staging::stage(Student& student, const Choice& choice) const {
    const fs::path home = folder_ / student.id;
    StagedFiles wanted;
    student.files = plan_files(choice.answers, home, wanted);
    size_t others = 0;
    for (const OpenChoice& open : choice.open) {
        Assumption& assumption = student.assumptions.emplace_back(open.assumption);
        for (const OtherAnswers& other : open.others) {
            assumption.others.emplace_back(other.reading).files =
                plan_files(other.answers, home / "_other" / std::to_string(++others), wanted);
        }
    }
    for (const ChosenDocument& document : choice.documents) {
        Document& staged = student.documents.emplace_back(Document{.origin = document.origin});
        if (!document.bytes) continue;
        staged.sha256 = sha256(*document.bytes);
        staged.file = folder_ / ".documents" / student.id / staged.sha256.substr(0, 12) / safe_name(document.name);
        wanted[staged.file] = &*document.bytes;
    }
    remove_stale(folder_ / student.id, wanted);
    for (const auto& [file, bytes] : wanted) {
        if (!fs::exists(file)) write_file(file, *bytes);
    }
}

void Staging::remove_all_but(const std::vector<Student>& students) const {
    std::set<std::string> ids;
    for (const Student& student : students) ids.insert(student.id);
    for (const fs::path& entry : entries_in(folder_)) {
        const std::string name = entry.filename();
        if (!name.starts_with('.') && !ids.contains(name)) fs::remove_all(entry);
    }
}

}  // namespace cugrade
