// What each file that a student handed in could be: work, a stub, or something that cannot be graded.
#pragma once

#include "grader/instructor/submissions/bundle.hpp"
#include "grader/instructor/submissions/claims.hpp"

namespace cugrade {

struct Candidate {
    enum class State : uint8_t {
        Work,
        Stub,     // As it was handed out.
        Refused,  // Or a .cu file that is empty or not text.
        Unused,   // Not a .cu file.
    };

    const Item* item;
    PathClaim claim;
    State state = State::Unused;
    std::string refusal;
    SolveShape shape;
    bool is_aside = false;       // In solutions/ or a build folder, where a .cu file is seldom the student's answer.
    bool holds_no_code = false;  // It was read, and is empty or not text.

    bool looks_like_code() const;
    bool could_hold_code() const;  // Also a word processor's file, or an archive of an unknown kind.
};

using Candidates = std::vector<const Candidate*>;

// Leaves out the course's own files, in a copy of the course.
std::vector<Candidate> candidates_among(const std::vector<Item>& items, const Claims& claims);

std::string listed_origins(const Candidates& candidates);  // "a.cu, b.cu and 3 more"

}  // namespace cugrade
