// From evidence to findings, with the spec's severities and hints. It knows nothing of points. Pure.
#pragma once

#include "grader/judge/evidence.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

struct CaseDiagnosis {
    Part part = Part::Correctness;
    bool ran = false;               // Not if the simulator alone had it, and right code was too slow for that.
    bool finished = false;          // On at least one back end.
    bool was_only_sampled = false;  // Some of its blocks ran, so it has no output to earn points with.
    std::vector<Finding> findings;  // From both back ends.

    bool passed() const;  // A race or a leak that leaves the output right does not stop this.
};

struct Diagnosis {
    std::vector<CaseDiagnosis> cases;  // One for each of the evidence's cases.
    std::vector<Finding> findings;  // Each once, with the smallest case that shows it. The one to lead with is first.
    std::vector<Finding> causes;    // The same, without those that only follow from another.
    std::optional<Kind> spoilt_counted_case;  // The mistake that did, so that the case cannot show a rule to be kept.
    bool is_right = false;                    // It ran, and no error forfeits the points for speed.

    // These are only for right code.
    bool was_counted = false;
    std::optional<TimingResult> timing;
    std::optional<EstimateResult> estimate;
    std::string why_no_gpu;
    std::string why_not_counted;
};

Diagnosis diagnose(const Spec& spec, const Evidence& evidence);

}  // namespace cugrade
