// From a file to its verdict. Safe to use from several threads.
#pragma once

#include "grader/judge/result.hpp"
#include "grader/judge/trial.hpp"

namespace cugrade {

struct JudgeSettings {
    BackendChoice backend = BackendChoice::Auto;
    uint64_t seed = 1;
    bool fresh = false;  // Run it even if the verdict is remembered.
};

// For proving a course.
struct CheckMode {
    bool even_if_stub = false;    // An untouched stub is judged like any other code, and is not `todo`.
    bool with_simulator = false;  // Even if only the GPU was asked for.
};

class Judge {
public:
    // Throws if there is no toolchain, or if a GPU is demanded and none can serve.
    explicit Judge(const JudgeSettings& settings);

    // What keeps one exercise from being judged is in its result, and is not thrown.
    ExerciseResult check(const Exercise& exercise, const fs::path& file, CheckMode mode = {}) const;

    const Compiler& compiler() const { return compiler_; }

private:
    std::string key_of(const Exercise& exercise, const Spec& spec, const fs::path& file, BackendChoice backend) const;
    ExerciseResult judge(const Exercise& exercise, const Spec& spec, const fs::path& file, BackendChoice backend) const;

    JudgeSettings settings_;
    Compiler compiler_;
    std::shared_future<GpuInfo> gpu_;  // Asked for only when something has to run.
};

}  // namespace cugrade
