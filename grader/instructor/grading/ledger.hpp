// What each student's published result for one exercise rested on, so that a regrade can name its cause.
#pragma once

#include <map>

#include "grader/instructor/grading/basis.hpp"

namespace cugrade {

struct Footing {
    Basis basis;
    std::string pins;
    std::string stamp;  // Of the evidence.
};

using Ledger = std::map<std::string, Footing>;  // By student.

// Empty if there is none, or it cannot be understood: then a regrade merely lacks its cause.
Ledger read_ledger(const fs::path& file);
void write_ledger(const fs::path& file, const Ledger& ledger);

// Empty if nothing has changed. `cause_of_attempt` is that of the evidence.
std::string cause_of_change(const Footing& before, const Footing& now, const std::string& cause_of_attempt);

}  // namespace cugrade
