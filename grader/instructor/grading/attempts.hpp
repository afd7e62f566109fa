// Whether an answer has been judged well enough, and if not, what to do next.
#pragma once

#include "grader/instructor/grading/evidence_store.hpp"
#include "grader/instructor/grading/job.hpp"

namespace cugrade {

// The GPU that is at hand for an answer's next step.
struct GpuOffer {
    bool exists = false;
    bool suits_pin = false;  // If not, it can run the large cases, but the policy asks for another model's times.
    std::string name;        // Empty while it is not known, as before a Slurm job starts.

    bool operator==(const GpuOffer&) const = default;

    static const GpuOffer None;      // NOLINT(readability-identifier-naming)
    static const GpuOffer Unpinned;  // NOLINT(readability-identifier-naming)
    static const GpuOffer Suitable;  // NOLINT(readability-identifier-naming)
};

bool suits_pin(const Policy& policy, const std::string& gpu_name);
GpuOffer offer_of(const Policy& policy, const GpuInfo& gpu);

// Whether it shows a failure that a busy or troubled machine could have caused, and that no earlier attempt showed.
bool may_be_chance(const Attempt& attempt);

// `later`, with what it has to remember of the attempt before it.
Attempt following(const Attempt& earlier, Attempt later);

Step next_step(const PreparedExercise& prepared, const Policy& policy, const std::optional<Attempt>& attempt,
               BackendChoice backend, const GpuOffer& offer);

// The evidence in an grading's folder.
class AttemptStore {
public:
    explicit AttemptStore(const GradingRun& grading) : grading_(grading) {}

    fs::path file_of(const Answer& answer) const;
    std::optional<Attempt> find(const Answer& answer) const;
    Step next_step(const Answer& answer, const GpuOffer& offer) const;

    void keep(const Answer& answer, Attempt attempt) const;
    // For a step that left no word of its own. If the GPU's did, what the simulator found stands.
    void keep_failure(const Answer& answer, Step step, const std::string& why) const;

private:
    const GradingRun& grading_;
};

}  // namespace cugrade
