#include "grader/judge/diagnose.hpp"

#include <fmt/core.h>

#include <numeric>

#include "grader/judge/causes.hpp"
#include "grader/judge/explain.hpp"
#include "grader/judge/limits.hpp"
#include "grader/judge/timing.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

bool fails_its_case(const Finding& finding) { return is_mistake(finding) && !costs(finding, Cost::Deduction); }

void apply_severity(const Spec& spec, Finding& finding) {
    if (spec.warnings.contains(finding.kind) && !is_not_judged(finding)) finding.severity = Severity::Warning;
}

bool has_right_output(const Record& record) {
    return record.returned && std::ranges::all_of(record.mismatches, &Mismatch::is_input);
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
    for (size_t place = 0; place < spec.rules.size(); ++place) {
        const Limit& rule = spec.rules[place];
        const bool applies = rule.every_case ? run.record.returned : task.counted && has_right_output(run.record);
        if (!applies || (needs_simulator(rule.measure) && run.backend != Backend::Simulator)) continue;
        if (std::optional<Finding> finding = check_limit(rule, Kind::BrokenRule, task, run.record))
            findings.emplace_back(std::move(*finding)).rule = static_cast<int>(place);
    }
    for (Finding& finding : findings) apply_severity(spec, finding);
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
    return most_effort > 0 && std::ranges::any_of(evidence.runs, [&](const CaseRun& run) {
               const double growth = std::max(1.0, size(run) / largest);
               return !run.record.returned && effort(run) > kMargin * most_effort * growth * growth;
           });
}

// Short of a large case, seconds of host code before the first kernel are a loop that never ends.
bool stalled_before_any_launch(const Evidence& evidence) {
    return std::ranges::any_of(evidence.runs, [&](const CaseRun& run) {
        return !evidence.cases[run.case_index].run.large && run.record.launches.count == 0 &&
               std::ranges::any_of(run.record.findings, &Finding::is_stall);
    });
}

// A big case may run out of time or room in code that is right, and only slow.
void excuse_big_cases(const Spec& spec, const Evidence& evidence, std::vector<CaseDiagnosis>& cases) {
    std::vector<Finding*> ran_out;
    for (size_t index = 0; index < cases.size(); ++index) {
        for (Finding& finding : cases[index].findings) {
            if (evidence.cases[index].run.is_big() && has_trait(finding.kind, kRanOut)) {
                ran_out.push_back(&finding);
            } else if (fails_its_case(finding)) {
                return;
            }
        }
    }
    if (std::ranges::none_of(cases, &CaseDiagnosis::passed) || outgrew_its_other_cases(evidence) ||
        stalled_before_any_launch(evidence))
        return;
    for (Finding* finding : ran_out) {
        finding->kind = Kind::TooSlow;
        finding->hint = "at this size it does far more work than it should, or never ends. What grows with the size?";
        apply_severity(spec, *finding);
    }
}

std::vector<CaseDiagnosis> diagnose_cases(const Spec& spec, const Evidence& evidence) {
    std::vector<CaseDiagnosis> cases(evidence.cases.size());
    for (size_t index = 0; index < cases.size(); ++index) cases[index].part = evidence.cases[index].part;
    const CaseRun* stand_in = stand_in_for_counted_run(evidence);
    for (const CaseRun& run : evidence.runs) {
        const SpecCase& task = evidence.cases[run.case_index];
        CaseDiagnosis& found = cases[run.case_index];
        found.ran = true;
        found.was_only_sampled = found.was_only_sampled || (run.backend == Backend::Simulator && task.run.large);
        std::ranges::move(findings_in(spec, task, run, &run == stand_in), std::back_inserter(found.findings));
        // Whatever ended the run, and even if the spec forgives it, there is no output to award points for.
        if (!run.record.returned && found.passed()) {
            found.findings.push_back({.kind = Kind::UnwrittenOutput,
                                      .message = "solve did not finish, so there is no output to check.",
                                      .case_name = task.run.name});
        }
    }
    excuse_big_cases(spec, evidence, cases);
    return cases;
}

// Each finding once, with the smallest case that shows it.
std::vector<Finding> distinct_findings(const Evidence& evidence, const std::vector<CaseDiagnosis>& cases) {
    std::vector<size_t> by_size(cases.size());
    std::iota(by_size.begin(), by_size.end(), 0);
    std::ranges::stable_sort(by_size, {}, [&](size_t index) { return evidence.cases[index].run.elements(); });
    const auto identity = [](const Finding& finding) {
        return std::tuple(finding.kind, finding.severity, finding.where, finding.rule,
                          finding.kind == Kind::DataRace ? finding.related : SourceLine());
    };
    std::vector<Finding> distinct;
    for (const size_t index : by_size) {
        for (const Finding& finding : cases[index].findings) {
            if (std::ranges::count(distinct, identity(finding), identity) == 0) distinct.push_back(finding);
        }
    }
    return one_for_each_cause(distinct);
}

void diagnose_speed(const Spec& spec, const Evidence& evidence, Diagnosis& diagnosis) {
    const auto add = [&](const std::optional<Finding>& finding) {
        if (finding) apply_severity(spec, diagnosis.findings.emplace_back(*finding));
    };
    for (const CaseRun& run : evidence.runs) {
        const SpecCase& task = evidence.cases[run.case_index];
        if (task.counted && run.backend == Backend::Simulator && run.record.returned) {
            diagnosis.was_counted = true;
            for (const Limit& limit : spec.efficiency) add(check_limit(limit, Kind::Inefficient, task, run.record));
        }
        if (!spec.timing || run.record.times.student_us.empty()) continue;
        TimingResult& timing =
            diagnosis.timing.emplace(summarise_times(*spec.timing, task, run.record.times, evidence.gpu_name));
        timing.serial_us = evidence.serial_us;
        timing.tuned_us = evidence.tuned_ratio * timing.reference_us;
        if (timing.advisory.empty()) add(check_time(timing));
        if (evidence.has_slow_doubles && check_time(timing)) add(slow_doubles_warning(timing));
    }
}

}  // namespace

bool CaseDiagnosis::passed() const {
    return ran && !was_only_sampled && std::ranges::none_of(findings, fails_its_case);
}

Diagnosis diagnose(const Spec& spec, const Evidence& evidence) {
    Diagnosis diagnosis{.cases = diagnose_cases(spec, evidence),
                        .why_no_gpu = evidence.why_no_gpu,
                        .why_not_counted = evidence.why_not_counted};
    std::vector<Finding>& findings = diagnosis.findings = distinct_findings(evidence, diagnosis.cases);
    diagnosis.is_right = !evidence.runs.empty() && std::ranges::none_of(findings, [](const Finding& finding) {
        return is_mistake(finding) && !has_trait(finding.kind, kStillTimed);
    });
    findings.insert(findings.end(), evidence.compile_findings.begin(), evidence.compile_findings.end());
    if (diagnosis.is_right) diagnose_speed(spec, evidence, diagnosis);

    std::ranges::stable_sort(findings, leads);
    for (Finding& finding : findings) {
        blame_dropped_call(finding, evidence);
        if (!finding.hint.empty() || (!is_error(finding) && !spec.warnings.contains(finding.kind))) continue;
        const auto own = spec.finding_hints.find(finding.kind);
        finding.hint = own != spec.finding_hints.end() ? own->second : info_of(finding.kind).hint;
    }
    return diagnosis;
}

}  // namespace cugrade
