#include "grader/instructor/submissions/clone_commits.hpp"

#include <algorithm>

#include "grader/instructor/submissions/limits.hpp"

namespace cugrade {
namespace {

constexpr size_t kMostBranches = 10;
constexpr size_t kMostPeriods = 10;

// Returns the branch's last commit in time, and adds the late ones that are worth grading. The tip is first.
std::optional<Commit> split_at_deadline(const std::vector<Commit>& branch, std::optional<Instant> deadline,
                                        int64_t period_seconds, std::vector<Commit>& late) {
    const auto in_time = std::find_if(branch.begin(), branch.end(),
                                      [&](const Commit& commit) { return !deadline || commit.time <= *deadline; });
    std::map<int64_t, Commit> last_of_period;
    for (auto commit = branch.begin(); commit != in_time; ++commit)
        last_of_period.emplace((commit->time - *deadline - 1) / period_seconds, *commit);
    size_t periods = 0;
    for (const auto& [period, commit] : last_of_period) {
        const bool is_known = std::any_of(late.begin(), late.end(),
                                          [hash = commit.hash](const Commit& other) { return other.hash == hash; });
        if ((++periods <= kMostPeriods || periods == last_of_period.size()) && !is_known) late.push_back(commit);
    }
    return in_time == branch.end() ? std::nullopt : std::optional(*in_time);
}

}  // namespace

CloneCommits commits_of(const Repository& repository, std::optional<Instant> deadline, int64_t period_seconds) {
    CloneCommits commits;
    commits.graded = split_at_deadline(repository.history("HEAD"), deadline, period_seconds, commits.late);
    if (!commits.graded && repository.is_shallow())
        throw Refusal("is a shallow clone, and lacks the commits from before the deadline");
    try {
        std::set<std::string> outside = repository.commits_outside(commits.graded);
        std::vector<Commit> tips = outside.empty() ? std::vector<Commit>() : repository.branch_tips();
        std::erase_if(tips, [&](const Commit& tip) { return !outside.contains(tip.hash); });
        commits.is_whole = tips.size() <= kMostBranches;
        tips.resize(std::min(tips.size(), kMostBranches));
        for (const Commit& tip : tips) {
            const std::optional<Commit> last =
                split_at_deadline(repository.history(tip.hash), deadline, period_seconds, commits.late);
            if (last && outside.erase(last->hash) > 0) commits.aside.push_back(*last);
        }
    } catch (const Refusal&) {
        commits.is_whole = false;
    }
    std::stable_sort(commits.late.begin(), commits.late.end(),
                     [](const Commit& left, const Commit& right) { return left.time < right.time; });
    return commits;
}

}  // namespace cugrade
