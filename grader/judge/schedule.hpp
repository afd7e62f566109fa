// Decides which of a file's runs count, and what to run next. Pure, and blind to the order of the runs.
#pragma once

#include "grader/judge/evidence.hpp"

namespace cugrade {

// Which runs may be made again, if they were disturbed or could now show more. By default, none.
struct Retries {
    size_t before = 0;               // Only runs with a lower number, so that one pass tries each request once.
    std::optional<std::string> gpu;  // The GPU at hand, if any. Its name is empty until a Slurm job starts.
};

struct Schedule {
    CurrentRuns current;
    std::optional<Request> next;  // Nothing if the judging is over.
    const Run* failed = nullptr;  // One whose obstacle leaves the file without a verdict.
};

Schedule schedule(const JudgeContext& context, const Runs& runs, const Retries& retries = {});

// Whether a current run shows a failure that a busy or troubled machine could have caused, and no other run shows it.
bool may_be_chance(const CurrentRuns& current, const Runs& runs);

}  // namespace cugrade
