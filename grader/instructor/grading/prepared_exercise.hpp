// An exercise as an assignment sets it: the spec that students have, with the policy's hidden cases.
#pragma once

#include <set>

#include "grader/instructor/grading/evidence_key.hpp"
#include "grader/instructor/policy/policy.hpp"
#include "grader/judge/context.hpp"

namespace cugrade {

struct PreparedExercise {
    Exercise exercise;
    JudgeContext context;
    uint64_t seed = 1;
    std::set<size_t> hidden;  // Places among the cases.

    std::string spec_sha256;
    EvidenceKey key;  // With no source.
};

// Leaves the digests and the rules for timing empty.
PreparedExercise prepare_exercise(const AssignedExercise& assigned, uint64_t seed,
                                  BackendChoice backend = BackendChoice::Simulator);

}  // namespace cugrade
