// What `cugrade verify` shows about a course, one claim at a time.
#pragma once

#include "grader/judge/judge.hpp"

namespace cugrade {

enum class Standing : uint8_t {
    Holds,
    Open,    // It could not be shown here, or is only advice.
    Broken,  // The author has to change something.
};

struct Claim {
    std::string subject;  // "spec", "stub", "reference", "mistakes/no-guard.cu"
    Standing standing = Standing::Holds;
    std::string says;  // What was seen and, unless it holds, what to change.
    std::optional<ExerciseResult> result;
};

struct Proof {
    const Exercise* exercise = nullptr;
    std::vector<Claim> claims;

    Standing standing() const;
};

struct ProofSettings {
    JudgeSettings judge;
    bool update_stubs = false;
};

std::vector<Proof> prove(const Course& course, const std::vector<const Exercise*>& exercises,
                         const ProofSettings& settings);

}  // namespace cugrade
