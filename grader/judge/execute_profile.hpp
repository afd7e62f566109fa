// Gets estimates for the timed case: of a student's code, and of the exercise's own answers.
#pragma once

#include "grader/judge/context.hpp"
#include "harness/compile/compiler.hpp"

namespace cugrade {

// A handout lacks the exercise's answers, so it has their estimates in this file, in the exercise's folder.
constexpr const char* kShippedEstimates = ".estimates.yaml";

struct Baselines {
    Estimate reference;  // Either may be empty. Of a shipped one, only the totals are known.
    Estimate tuned;
};

class ProfileExecutor {
public:
    // The exercise has to be timed. `plan` is its plan_for.
    ProfileExecutor(const Exercise& exercise, const JudgeContext& context, const Compiler& compiler, Plan plan);

    Record profile(const Compiled& compiled) const;
    Baselines baselines() const;

private:
    Estimate estimate_of(const fs::path& file) const;
    Baselines shipped_baselines() const;

    const Exercise& exercise_;
    const Spec& spec_;
    const Compiler& compiler_;
    Plan plan_;
};

// The text of kShippedEstimates, for every known model.
std::string shipped_estimates_record(const Exercise& exercise, JudgeContext context, const Compiler& compiler);

}  // namespace cugrade
