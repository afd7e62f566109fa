// Keeps what was learnt of each answer, as JSON with a checksum. A field that is absent has its default.
#pragma once

#include <optional>
#include <set>

#include "grader/judge/evidence.hpp"

namespace cugrade {

// The latest attempt at judging an answer.
struct Attempt {
    Evidence evidence;
    std::string error;                  // Why there is no evidence, if so.
    std::set<std::string> seen_before;  // The failures that may be chance, of earlier attempts.
    std::string cause;                  // Why it took the place of an earlier attempt.
    std::string stamp;                  // Differs from that of any other attempt.
};

// Of a run that is not the counted one, only the counters' total is kept.
void save_attempt(const fs::path& file, Attempt attempt);

// Nothing if the file is absent, damaged or renamed, or was not made from these cases.
std::optional<Attempt> load_attempt(const fs::path& file, const std::vector<SpecCase>& cases);

}  // namespace cugrade
