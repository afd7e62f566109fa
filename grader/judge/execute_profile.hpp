// Gets estimates for the timed case: of a student's code, and of the exercise's own answers.
#pragma once

#include "grader/judge/context.hpp"
#include "harness/compile/compiler.hpp"

namespace cugrade {

// Either may be empty. They have only `us`, `dram_bytes` and `flops`, so no report can name a kernel or a line of
// theirs, and a report is the same with and without their source.
struct Baselines {
    Estimate reference;
    Estimate tuned;
};

class ProfileExecutor {
public:
    // The exercise has to be timed. `plan` is its plan_for.
    ProfileExecutor(const Exercise& exercise, const JudgeContext& context, const Compiler& compiler, Plan plan);

    Record profile(const Compiled& compiled) const;
    Baselines baselines() const;

private:
    Estimate totals_of(const Compiled& compiled) const;
    Estimate estimate_of(const fs::path& file) const;
    Estimate estimate_of_shipped_reference() const;
    std::optional<Baselines> shipped_baselines() const;

    const Exercise& exercise_;
    const Spec& spec_;
    const Compiler& compiler_;
    Plan plan_;
    std::string case_digest_;
};

// The text of kShippedEstimates. The models have to be among the known ones, and the exercise has to be timed.
std::string shipped_estimates_record(const Exercise& exercise, const Spec& spec, const Compiler& compiler,
                                     const std::vector<DeviceModel>& models);

}  // namespace cugrade
