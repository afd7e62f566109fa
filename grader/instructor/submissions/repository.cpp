#include "grader/instructor/submissions/repository.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "grader/instructor/submissions/limits.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/descriptor.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/sandbox/process.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {
namespace {

constexpr double kGitTimeoutSeconds = 60;
constexpr size_t kSha256Digits = 64;

bool is_hexadecimal(std::string_view text) {
    return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_present(const fs::path& path) {
    std::error_code absent;
    return fs::exists(fs::symlink_status(path, absent));
}

// Every file at or below `path`. A link could lead to another student's work, and a pipe would never end.
void list_plain_files(const fs::path& path, std::vector<fs::path>& files, size_t depth = 0) {
    const EntryType type = type_on_disk(path);
    if (type == EntryType::Link || type == EntryType::Special)
        throw Refusal(fmt::format("has a link or a special file for its repository's {}",
                                  readable_name(path.filename().string())));
    if (files.size() > kMaxEntries || depth > kMaxFolderDepth)
        throw Refusal("has too many files in its repository; run `git gc` there");
    if (type == EntryType::File) return is_present(path) ? files.push_back(path) : void();
    for (const fs::path& entry : entries_in(path)) list_plain_files(entry, files, depth + 1);
}

void make_link(const fs::path& target, const fs::path& link) {
    std::error_code error;
    fs::create_directories(link.parent_path(), error);
    if (!error) fs::create_symlink(fs::absolute(target), link, error);
    if (error) throw Error(fmt::format("cannot make {}: {}", printable(link.string()), error.message()));
}

// Loose objects and packs, but nothing of objects/info, which names other stores. Returns whether they use SHA-256.
bool borrow_objects(const fs::path& store, const fs::path& build_dir) {
    std::vector<fs::path> files;
    list_plain_files(store / "objects", files);
    bool is_sha256 = false;
    for (const fs::path& file : files) {
        const fs::path relative = file.lexically_relative(store);
        if (std::distance(relative.begin(), relative.end()) != 3) continue;
        const std::string folder = file.parent_path().filename();
        const bool is_loose = folder.size() == 2 && is_hexadecimal(folder + file.filename().string());
        const bool is_pack = folder == "pack" && (file.extension() == ".pack" || file.extension() == ".idx");
        if (is_pack) make_link(file, build_dir / relative);
        if (is_loose && !is_present(build_dir / relative.parent_path()))
            make_link(file.parent_path(), build_dir / relative.parent_path());
        if (is_loose || is_pack) is_sha256 = file.stem().native().size() + 2 >= kSha256Digits;
    }
    return is_sha256;
}

void copy_branches(const fs::path& store, const fs::path& build_dir) {
    if (type_on_disk(store / "refs") == EntryType::Link) throw Refusal("has a link for its repository's refs");
    std::vector<fs::path> files;
    for (const char* name : {"HEAD", "packed-refs", "shallow", "reftable"}) list_plain_files(store / name, files);
    for (const char* name : {"refs/heads", "refs/remotes", "refs/tags"}) {
        if (type_on_disk(store / name) == EntryType::Folder) list_plain_files(store / name, files);
    }
    uint64_t bytes = 0;
    for (const fs::path& file : files) {
        const std::string relative = file.lexically_relative(store);
        if (relative.size() > kMaxPathBytes || file.filename().native().size() > 200) continue;
        const std::string content = read_or_refuse(file, kMaxKeptBytes - bytes);
        bytes += content.size();
        // The list of a reftable's files could name another repository's.
        if (relative == "reftable/tables.list" && contains(content, "/"))
            throw Refusal("has a reftable that leads out of its repository");
        write_file(build_dir / relative, content);
    }
}

// Of "TIME HASH".
Commit read_commit(const std::string& line) {
    return {std::string(trim(after(line, " "))), std::strtoll(line.c_str(), nullptr, 10)};
}

}  // namespace

bool is_repository(const fs::path& folder) {
    return type_on_disk(folder) == EntryType::Folder && (is_present(folder / ".git") || is_bare_repository(folder));
}

bool is_bare_repository(const fs::path& folder) {
    return !is_present(folder / ".git") && is_present(folder / "HEAD") && is_present(folder / "objects");
}

Repository::Repository(const fs::path& clone, fs::path build_dir) : build_dir_(std::move(build_dir)) {
    const fs::path store = is_present(clone / ".git") ? clone / ".git" : clone;
    if (type_on_disk(store) != EntryType::Folder) throw Refusal("has a .git that points to a repository elsewhere");
    remove_folder(build_dir_);
    const bool is_sha256 = borrow_objects(store, build_dir_);
    copy_branches(store, build_dir_);
    for (const char* folder : {"objects", "refs"}) write_file(build_dir_ / folder / ".keep", "");
    write_file(build_dir_ / "config",
               fmt::format("[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\n{}{}",
                           is_sha256 ? "objectformat = sha256\n" : "",
                           is_present(build_dir_ / "reftable") ? "refstorage = reftable\n" : ""));
}

std::string Repository::git(const std::vector<std::string>& arguments, const std::string& input) const {
    write_file(build_dir_ / "input", input);
    const Descriptor input_file(::open((build_dir_ / "input").c_str(), O_RDONLY | O_CLOEXEC));
    if (!input_file) throw_system_error("cannot read " + (build_dir_ / "input").string());
    const char* path = std::getenv("PATH");
    Command command{.arguments = {"/usr/bin/env", "git", "--git-dir=.", "--no-replace-objects"},
                    .environment = {{fmt::format("PATH={}", path != nullptr ? path : "/usr/bin:/bin"),
                                     "GIT_CONFIG_NOSYSTEM=1", fmt::format("GIT_ALLOC_LIMIT={}", 2 * kMaxArchiveBytes)}},
                    .folder = build_dir_,
                    .descriptors = {{STDIN_FILENO, input_file.get()}}};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    Captured captured = capture(command, kGitTimeoutSeconds, kMaxArchiveBytes);
    constexpr int kNotFound = 127;
    if (captured.status.code == kNotFound)
        throw Error("git is not on PATH, and it takes git to read the students' clones.");
    if (captured.timed_out || captured.output.size() == kMaxArchiveBytes)
        throw Refusal("has a repository too large to read");
    if (!captured.status.succeeded())
        throw Refusal(fmt::format("has a repository that git cannot read ({})",
                                  readable_name(before(trim(captured.errors), "\n"))));
    return std::move(captured.output);
}

std::vector<Commit> Repository::list_commits(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"rev-list", "--timestamp", "--ignore-missing"});
    arguments.emplace_back("--");
    std::vector<Commit> commits;
    for (const std::string& line : split(git(arguments), '\n')) {
        if (!line.empty()) commits.push_back(read_commit(line));
    }
    return commits;
}

std::vector<Commit> Repository::history(const std::string& tip) const {
    std::vector<Commit> commits = list_commits({"--first-parent", fmt::format("--max-count={}", kMaxEntries), tip});
    for (size_t parent = commits.size(); parent-- > 1;)
        commits[parent - 1].time = std::max(commits[parent - 1].time, commits[parent].time);
    return commits;
}

std::vector<Commit> Repository::branch_tips() const {
    return list_commits({"--no-walk", "--branches", "--remotes", "--tags"});
}

std::set<std::string> Repository::commits_outside(const std::optional<Commit>& commit) const {
    std::vector<std::string> arguments = {fmt::format("--max-count={}", kMaxEntries), "--branches", "--remotes",
                                          "--tags"};
    if (commit) arguments.push_back("^" + commit->hash);
    std::set<std::string> hashes;
    for (Commit& outside : list_commits(arguments)) hashes.insert(std::move(outside.hash));
    return hashes;
}

bool Repository::is_shallow() const { return is_present(build_dir_ / "shallow"); }

Commit Repository::find(const std::string& hash) const {
    constexpr size_t kFewestDigits = 7;
    const std::string digits = caseless(hash);
    if (digits.size() < kFewestDigits || !is_hexadecimal(digits))
        throw Refusal(fmt::format("is listed with `{}`, which is not {} or more digits of a commit's hash",
                                  readable_name(hash), kFewestDigits));
    // Among objects alone, since a student can give a branch the name of a hash.
    const std::string objects = git({"rev-parse", "--disambiguate=" + digits});
    std::vector<std::string> commits;
    for (const std::string& line :
         split(git({"cat-file", "--batch-check=%(objecttype) %(objectname)"}, objects), '\n')) {
        if (line.starts_with("commit ")) commits.emplace_back(after(line, " "));
    }
    if (commits.size() != 1)
        throw Refusal(fmt::format("has {} commit {}", commits.empty() ? "no" : "more than one", digits));
    return read_commit(git({"rev-list", "--no-walk", "--timestamp", commits[0], "--"}));
}

void Repository::add_files(const Commit& commit, const Place& place, Bundle& bundle) const {
    const std::string listing = git({"ls-tree", "-r", "-l", "-z", commit.hash});
    if (static_cast<uint64_t>(std::count(listing.begin(), listing.end(), '\0')) > kMaxEntries)
        throw Refusal("holds more than " + count_of(kMaxEntries, "file"));
    std::vector<std::pair<ArchiveEntry, std::string>> entries;
    std::string wanted;
    for (const std::string& line : split(listing, '\0')) {
        std::vector<std::string> fields = split(before(line, "\t"), ' ');  // Mode, type, hash and size.
        std::erase(fields, "");
        if (fields.size() != 4) continue;
        const ArchiveEntry entry{std::string(after(line, "\t")),
                                 fields[0].starts_with("100") ? EntryType::File : EntryType::Link,
                                 std::strtoull(fields[3].c_str(), nullptr, 10)};
        entries.emplace_back(entry, fields[2]);
        const uint64_t limit = reading_limit(entry.path, bundle.reads_documents());
        const bool is_read = limit > 0 && entry.bytes <= limit && !is_unread_path(path_parts(entry.path));
        if (is_read && entry.type == EntryType::File) wanted += fields[2] + "\n";
    }

    const std::string output = git({"cat-file", "--batch=%(objectname) %(objectsize)"}, wanted);
    std::map<std::string_view, std::string_view> contents;
    for (std::string_view rest = output; !rest.empty();) {
        const std::string_view title = before(rest, "\n");
        rest = after(rest, "\n");
        if (!is_digits(after(title, " "))) continue;
        const std::string_view content = contents[before(title, " ")] =
            rest.substr(0, leading_number(after(title, " ")));
        rest = after(rest.substr(content.size()), "\n");
    }
    for (const auto& listed : entries) {
        bundle.add_entry(place, listed.first, [&](uint64_t) {
            const auto found = contents.find(listed.second);
            if (found == contents.end()) throw Refusal("is not in the clone, which may be a partial one");
            return std::string(found->second);
        });
    }
}

}  // namespace cugrade
