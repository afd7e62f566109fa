// Which commits of a clone could be the work.
#pragma once

#include "grader/instructor/submissions/repository.hpp"

namespace cugrade {

struct CloneCommits {
    std::optional<Commit> graded;  // The last in time on the checked-out branch.
    std::vector<Commit> aside;     // The last in time on each other branch that has work of its own.
    std::vector<Commit> late;      // The earliest first: the last of each period after the deadline, and each tip.
    bool is_whole = true;          // Not if some branches could not be read, or are too many.
};

CloneCommits commits_of(const Repository& repository, std::optional<Instant> deadline, int64_t period_seconds);

}  // namespace cugrade
