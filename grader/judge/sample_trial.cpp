#include "grader/judge/sample_trial.hpp"

#include <algorithm>

#include "grader/judge/second_opinion.hpp"
#include "harness/client/worker_client.hpp"

namespace cugrade {
namespace {

// Anything else may come of the blocks that were left out, or of the simulator's limits.
bool is_provable(const Finding& finding) {
    constexpr Kind kProvable[] = {Kind::InvalidLaunch, Kind::OutOfBounds, Kind::MisalignedAccess, Kind::DataRace,
                                  Kind::UnwrittenOutput};
    return std::find(std::begin(kProvable), std::end(kProvable), finding.kind) != std::end(kProvable);
}

}  // namespace

std::vector<Finding> proven_by_sample(const Spec& spec, std::vector<Finding> findings) {
    const auto is_forgiven = [&](const Finding& finding) {
        return finding.severity != Severity::Error || spec.warnings.contains(finding.kind);
    };
    // A value that a missing block would have set can lead to any fault, so no spec can forgive that.
    const auto casts_doubt = [&](const Finding& finding) {
        return finding.kind == Kind::Unsupported || finding.kind == Kind::UninitializedRead ||
               (!is_provable(finding) && !is_forgiven(finding));
    };
    if (std::any_of(findings.begin(), findings.end(), casts_doubt)) return {};
    // No second opinion is taken on a sample, so what would need one cannot count.
    std::erase_if(findings, [&](const Finding& finding) {
        return is_forgiven(finding) || finding.needs_confirming || is_race_within_library(finding);
    });
    return findings;
}

void try_samples(const Spec& spec, Plan plan, Evidence& evidence, const Compiler& compiler) {
    plan.simulation = Simulation::Sampled;
    for (size_t index = 0; index < evidence.cases.size(); ++index) {
        if (!evidence.cases[index].run.sampled) continue;
        plan.cases = {evidence.cases[index].run};
        Record record = std::move(run_cases(plan, compiler).at(0));
        record.findings = proven_by_sample(spec, std::move(record.findings));
        if (record.findings.empty()) continue;
        record.returned = false;
        evidence.runs.push_back({index, Backend::Simulator, std::move(record)});
    }
}

}  // namespace cugrade
