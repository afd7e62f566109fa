#include "grader/instructor/grading/redaction.hpp"

#include <algorithm>

#include "grader/judge/score.hpp"
#include "grader/report/finding_text.hpp"

namespace cugrade {
namespace {

// The hidden cases' runs, and the GPU's after them: by then the student's program knows those cases, and can put that
// into what it prints or gets wrong. The simulator runs nothing after them in the same process.
void drop_revealing_runs(const PreparedExercise& prepared, Evidence& evidence) {
    bool gpu_has_seen = false;
    std::vector<CaseRun> kept;
    for (CaseRun& run : evidence.runs) {
        const bool is_hidden = prepared.hidden.contains(run.case_index);
        gpu_has_seen = gpu_has_seen || (is_hidden && run.backend == Backend::Gpu);
        if (!is_hidden && !(gpu_has_seen && run.backend == Backend::Gpu)) kept.push_back(std::move(run));
    }
    evidence.runs = std::move(kept);
}

bool is_alike(const Finding& left, const Finding& right) {
    return left.kind == right.kind && left.severity == right.severity && left.where == right.where;
}

Finding veiled(const Finding& finding) {
    return {.kind = finding.kind,
            .severity = finding.severity,
            .message = "It shows in a case whose details stay hidden until your instructor releases them.",
            .where = finding.where,
            .case_name = std::string(kHiddenCase)};
}

// These are worked out from the counted case or the times, and not from what a case's run reported.
bool is_measurement(const Finding& finding, const ExerciseResult& result) {
    return finding.kind == Kind::Inefficient ||
           (finding.kind == Kind::TooSlow && result.timing && finding.case_name == result.timing->case_name);
}

}  // namespace

ExerciseResult without_hidden_cases(const PreparedExercise& prepared, Evidence evidence, ExerciseResult full) {
    if (prepared.hidden.empty() || evidence.runs.empty()) return full;
    drop_revealing_runs(prepared, evidence);
    const ExerciseResult open = score(prepared.spec, evidence);
    const auto holds = [](const std::vector<Finding>& findings, const Finding& finding) {
        return std::any_of(findings.begin(), findings.end(),
                           [&](const Finding& other) { return is_alike(other, finding); });
    };
    std::vector<Finding> shown;
    for (const Finding& finding : full.findings) {
        if (is_measurement(finding, full)) {
            shown.push_back(finding);
        } else if (!holds(shown, finding)) {
            // What an open case shows too is told in full, with that case.
            std::copy_if(open.findings.begin(), open.findings.end(), std::back_inserter(shown),
                         [&](const Finding& other) { return is_alike(other, finding); });
            if (!holds(shown, finding)) shown.push_back(veiled(finding));
        }
    }
    full.findings = std::move(shown);
    const bool leads_openly = full.findings.empty() || full.findings[0].case_name != kHiddenCase;
    full.printed = leads_openly ? open.printed : "";
    full.printed_case = leads_openly ? open.printed_case : "";
    if (evidence.gpu_failed && full.unmeasured > 0) full.why_unmeasured = "the GPU could not run it";
    return full;
}

}  // namespace cugrade
