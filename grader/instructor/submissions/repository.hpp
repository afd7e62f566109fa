// Reads a student's git repository without obeying it. git runs in an empty repository of our own, with no
// configuration, which borrows the student's objects and a copy of their branches, and nothing else.
#pragma once

#include <set>

#include "grader/instructor/submissions/bundle.hpp"
#include "grader/instructor/submissions/intake.hpp"

namespace cugrade {

bool is_repository(const fs::path& folder);  // Bare or not.
bool is_bare_repository(const fs::path& folder);

struct Commit {
    std::string hash;
    Instant time = 0;  // The committer's.
};

// What is wrong with the student's repository is a Refusal.
class Repository {
public:
    // `build_dir` is a folder to fill; what it holds is removed first.
    Repository(const fs::path& clone, fs::path build_dir);

    // From the tip, along first parents: what was merged into a branch counts from the merge. No commit is given an
    // earlier time than its parent.
    std::vector<Commit> history(const std::string& tip) const;
    std::vector<Commit> branch_tips() const;  // The latest first. A tag counts as a branch.
    // The hashes of all branches' commits, but for `commit` and its ancestors.
    std::set<std::string> commits_outside(const std::optional<Commit>& commit) const;
    bool is_shallow() const;
    // By its hash, or the start of that.
    Commit find(const std::string& hash) const;
    void add_files(const Commit& commit, const Place& place, Bundle& bundle) const;

private:
    std::string git(const std::vector<std::string>& arguments, const std::string& input = "") const;

    std::vector<Commit> list_commits(std::vector<std::string> arguments) const;

    fs::path build_dir_;
};

}  // namespace cugrade
