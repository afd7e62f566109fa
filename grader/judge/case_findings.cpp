#include "grader/judge/case_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/judge/explain.hpp"
#include "grader/judge/measures.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

bool fails_its_case(const Finding& finding) {
    constexpr Kind kSilent[] = {Kind::DataRace,      Kind::UninitializedRead, Kind::InputModified, Kind::InvalidApiCall,
                                Kind::InvalidLaunch, Kind::BrokenRule,        Kind::Leak};
    return is_mistake(finding) && std::find(std::begin(kSilent), std::end(kSilent), finding.kind) == std::end(kSilent);
}

bool has_right_output(const Record& record) {
    return record.returned && std::all_of(record.mismatches.begin(), record.mismatches.end(),
                                          [](const Mismatch& mismatch) { return mismatch.is_input; });
}

// Only regular sizes show whether the CPU did the work: right code may well answer n = 1, or a matrix of one row,
// with a copy. If the counted case went wrong, the largest other one is asked, or a CPU loop would keep their points.
const CaseRun* stand_in_for_counted_run(const Evidence& evidence) {
    constexpr uint64_t kFewestElements = 128;
    const CaseRun* largest = nullptr;
    uint64_t most = kFewestElements - 1;
    for (const CaseRun& run : evidence.runs) {
        const SpecCase& task = evidence.cases[run.case_index];
        if (!has_right_output(run.record)) continue;
        if (task.counted) return nullptr;
        if (task.part != Part::Correctness || task.run.elements() <= most) continue;
        largest = &run;
        most = task.run.elements();
    }
    return largest;
}

std::optional<Finding> find_cpu_work(const SpecCase& task, const CaseRun& run) {
    const Record& record = run.record;
    if (!has_right_output(record)) return std::nullopt;
    const uint64_t input_bytes = task.run.input_bytes();
    const Counts counts = record.counters.total();
    const uint64_t read_bytes = counts.global_load_bytes + counts.constant_load_bytes +
                                sizeof(uint32_t) * (counts.global_atomics + counts.texture_fetches);
    std::string why;
    if (record.launches.count == 0) {
        why = "no kernel ran";
    } else if (task.counted && run.backend == Backend::Simulator && read_bytes < input_bytes / 16) {
        // In another case, a few lookups in a large table may be all that there is to do.
        why = fmt::format("the kernels read only {} of the input's {}", count_of(read_bytes, "byte"),
                          with_commas(static_cast<int64_t>(input_bytes)));
    } else if (record.host_made_output) {
        why = "it came from the host, which had fetched nothing that a kernel made";
    } else {
        return std::nullopt;
    }
    return Finding{.kind = Kind::NoKernel,
                   .message = fmt::format("The output is right, but {}: the CPU did the work.", why),
                   .case_name = task.run.name};
}

std::vector<Finding> findings_in(const Spec& spec, const SpecCase& task, const CaseRun& run, bool stands_in) {
    std::vector<Finding> findings = explain(task.run, run.record);
    if (task.counted || task.part == Part::Timing || stands_in) {
        if (std::optional<Finding> finding = find_cpu_work(task, run)) findings.push_back(std::move(*finding));
    }
    for (const Limit& rule : spec.rules) {
        const bool applies = rule.every_case ? run.record.returned : task.counted && has_right_output(run.record);
        if (!applies || (needs_simulator(rule.measure) && run.backend != Backend::Simulator)) continue;
        if (std::optional<Finding> finding = check_limit(rule, Kind::BrokenRule, task, run.record))
            findings.push_back(std::move(*finding));
    }
    return findings;
}

// Whether a kernel ran far longer than even quadratic growth from the simulated cases that it finished would explain.
bool outgrew_its_other_cases(const Evidence& evidence) {
    constexpr double kMargin = 10;
    const auto effort = [](const CaseRun& run) {
        const Counts counts = run.record.counters.total();
        return static_cast<double>(counts.instructions + counts.active_lanes);
    };
    const auto size = [&](const CaseRun& run) {
        return static_cast<double>(evidence.cases[run.case_index].run.elements());
    };
    double most_effort = 0;
    double largest = 1;
    for (const CaseRun& run : evidence.runs) {
        if (run.backend != Backend::Simulator || !run.record.returned) continue;
        most_effort = std::max(most_effort, effort(run));
        largest = std::max(largest, size(run));
    }
    return most_effort > 0 && std::any_of(evidence.runs.begin(), evidence.runs.end(), [&](const CaseRun& run) {
               const double growth = std::max(1.0, size(run) / largest);
               return !run.record.returned && effort(run) > kMargin * most_effort * growth * growth;
           });
}

// Short of a large case, seconds of host code before the first kernel are a loop that never ends.
bool stalled_before_any_launch(const Evidence& evidence) {
    return std::any_of(evidence.runs.begin(), evidence.runs.end(), [&](const CaseRun& run) {
        const std::vector<Finding>& findings = run.record.findings;
        return !evidence.cases[run.case_index].run.large && run.record.launches.count == 0 &&
               std::any_of(findings.begin(), findings.end(), [](const Finding& finding) { return finding.is_stall; });
    });
}

// A big case may run out of time or room in code that is right, and only slow.
void excuse_big_cases(std::vector<JudgedCase>& cases) {
    const auto ran_out = [](const JudgedCase& judged, const Finding& finding) {
        return judged.task->run.is_big() && (finding.kind == Kind::Timeout || finding.kind == Kind::Limit);
    };
    for (const JudgedCase& judged : cases) {
        for (const Finding& finding : judged.findings) {
            if (fails_its_case(finding) && !ran_out(judged, finding)) return;
        }
    }
    const bool small_cases_passed =
        std::any_of(cases.begin(), cases.end(), [](const JudgedCase& judged) { return judged.ran && judged.passed(); });
    for (JudgedCase& judged : cases) {
        for (Finding& finding : judged.findings) {
            if (!small_cases_passed || !ran_out(judged, finding)) continue;
            finding.kind = Kind::TooSlow;
            finding.hint =
                "at this size it does far more work than it should, or never ends. What grows with the size?";
        }
    }
}

}  // namespace

bool is_mistake(const Finding& finding) {
    return finding.severity == Severity::Error && finding.kind != Kind::Inefficient && finding.kind != Kind::TooSlow;
}

void apply_severity(const Spec& spec, Finding& finding) {
    // What cugrade could not run stays unjudged, whatever the spec says.
    if (spec.warnings.contains(finding.kind) && finding.kind != Kind::Unsupported) finding.severity = Severity::Warning;
}

bool has_error(const std::vector<Finding>& findings, Kind kind) {
    return std::any_of(findings.begin(), findings.end(), [&](const Finding& finding) {
        return finding.kind == kind && finding.severity == Severity::Error;
    });
}

bool JudgedCase::passed() const {
    return !was_only_sampled && std::none_of(findings.begin(), findings.end(), fails_its_case);
}

const CaseRun* counted_run(const Evidence& evidence) {
    for (const CaseRun& run : evidence.runs) {
        if (run.backend == Backend::Simulator && evidence.cases[run.case_index].counted) return &run;
    }
    return nullptr;
}

std::vector<JudgedCase> judge_cases(const Spec& spec, const Evidence& evidence) {
    std::vector<JudgedCase> cases;
    cases.reserve(evidence.cases.size());
    for (const SpecCase& task : evidence.cases) cases.push_back({&task});
    const CaseRun* stand_in = stand_in_for_counted_run(evidence);
    for (const CaseRun& run : evidence.runs) {
        JudgedCase& judged = cases[run.case_index];
        judged.ran = true;
        judged.was_only_sampled =
            judged.was_only_sampled || (run.backend == Backend::Simulator && judged.task->run.large);
        for (Finding& finding : findings_in(spec, *judged.task, run, &run == stand_in)) {
            apply_severity(spec, finding);
            judged.findings.push_back(std::move(finding));
        }
        // Whatever ended the run, and even if the spec forgives it, there is no output to award points for.
        if (!run.record.returned && judged.passed()) {
            judged.findings.push_back({.kind = Kind::UnwrittenOutput,
                                       .message = "solve did not finish, so there is no output to check.",
                                       .case_name = judged.task->run.name});
        }
    }
    if (!outgrew_its_other_cases(evidence) && !stalled_before_any_launch(evidence)) excuse_big_cases(cases);
    for (JudgedCase& judged : cases) {
        for (Finding& finding : judged.findings) apply_severity(spec, finding);
    }
    return cases;
}

}  // namespace cugrade
