// What each student's published result for one exercise rested on, so that a regrade can name its cause.
#pragma once

#include <map>

#include "grader/instructor/grading/evidence_key.hpp"

namespace cugrade {

struct PublishedKey {
    EvidenceKey key;
    std::string pins;
    std::string stamp;  // A hash of the stored runs.
};

using PublishedKeys = std::map<std::string, PublishedKey>;  // By student.

// Empty if there is none, or it cannot be understood: then a regrade merely lacks its cause.
PublishedKeys read_published_keys(const fs::path& file);
void write_published_keys(const fs::path& file, const PublishedKeys& published_keys);

// Empty if nothing has changed. `cause_of_attempt` is that of the evidence.
std::string cause_of_change(const PublishedKey& before, const PublishedKey& now, const std::string& cause_of_attempt);

}  // namespace cugrade
