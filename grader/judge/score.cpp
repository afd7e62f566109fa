#include "grader/judge/score.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "grader/judge/case_findings.hpp"
#include "grader/judge/deductions.hpp"
#include "grader/judge/distinct_findings.hpp"
#include "grader/judge/explain.hpp"
#include "grader/judge/measures.hpp"
#include "grader/judge/timing_score.hpp"
#include "grader/judge/warning_cause.hpp"

namespace cugrade {
namespace {

template <class Test>
bool any_finding(const std::vector<JudgedCase>& cases, Test test) {
    return std::any_of(cases.begin(), cases.end(), [&](const JudgedCase& judged) {
        return std::any_of(judged.findings.begin(), judged.findings.end(), test);
    });
}

bool bars_speed_points(const Finding& finding) { return is_mistake(finding) && finding.kind != Kind::Leak; }

class Scorer {
public:
    Scorer(const Spec& spec, const Evidence& evidence)
        : spec_(spec),
          evidence_(evidence),
          cases_(judge_cases(spec, evidence)),
          is_right_(!evidence.runs.empty() && !any_finding(cases_, bars_speed_points)) {}

    ExerciseResult run() {
        result_.max_score = spec_.max_score();
        result_.compiler_warnings = evidence_.compiler_warnings;
        result_.findings = distinct_findings(cases_);
        for (const Finding& finding : evidence_.compile_findings) result_.findings.push_back(finding);
        score_cases(Part::Correctness, spec_.correctness_points);
        score_cases(Part::Boundaries, spec_.boundaries_points);
        if (!spec_.efficiency.empty()) score_efficiency();
        if (spec_.timing) score_timing(*spec_.timing);
        result_.deductions = deductions_for(spec_, result_.findings, cases_, points_per_case_);
        conclude();
        return std::move(result_);
    }

private:
    // A large case that could not run is unmeasured in right code. Wrong code does not earn it, and so never
    // outscores right code on a machine with no GPU.
    void score_cases(Part which, double points) {
        PartResult part{.part = which, .max_score = points};
        int planned = 0;
        for (const JudgedCase& judged : cases_) {
            if (judged.task->part != which) continue;
            ++planned;
            part.cases += judged.ran ? 1 : 0;
            part.cases_passed += judged.ran && judged.passed() ? 1 : 0;
        }
        if (planned == 0) return;
        points_per_case_[which] = points / planned;
        part.score = points * part.cases_passed / planned;
        if (is_right_) leave_unmeasured(part, points * (planned - part.cases) / planned, evidence_.why_no_gpu);
        part.judged = !evidence_.runs.empty();
        part.met = part.judged && part.cases_passed == part.cases;
        result_.parts.push_back(part);
    }

    void leave_unmeasured(PartResult& part, double points, const std::string& why) {
        part.unmeasured = points;
        if (points > 0 && result_.why_unmeasured.empty()) result_.why_unmeasured = why;
    }

    // Returns whether it counts against the student.
    bool add(Finding finding) {
        apply_severity(spec_, finding);
        return result_.findings.emplace_back(std::move(finding)).severity == Severity::Error;
    }

    void score_efficiency() {
        PartResult part{.part = Part::Efficiency, .max_score = spec_.efficiency_points, .judged = is_right_};
        const CaseRun* run = counted_run(evidence_);
        if (is_right_ && run == nullptr && !has_error(result_.findings, Kind::TooSlow))
            leave_unmeasured(part, part.max_score, evidence_.why_not_counted);
        if (is_right_ && run != nullptr && run->record.returned) {
            part.met = true;
            for (const Limit& limit : spec_.efficiency) {
                std::optional<Finding> finding =
                    check_limit(limit, Kind::Inefficient, evidence_.cases[run->case_index], run->record);
                if (finding && add(std::move(*finding))) part.met = false;
            }
            part.score = part.met ? part.max_score : 0;
        }
        result_.parts.push_back(part);
    }

    void score_timing(const TimingSpec& timing) {
        PartResult part{.part = Part::Timing, .max_score = timing.points, .judged = is_right_};
        const auto run = std::find_if(evidence_.runs.begin(), evidence_.runs.end(), [](const CaseRun& candidate) {
            return !candidate.record.times.student_us.empty();
        });
        if (is_right_ && run != evidence_.runs.end()) {
            TimingResult measured =
                summarise_times(timing, evidence_.cases[run->case_index], run->record.times, evidence_.gpu_name);
            measured.serial_us = evidence_.serial_us;
            measured.tuned_us = evidence_.tuned_ratio * measured.reference_us;
            result_.timing = measured;
            if (!measured.advisory.empty()) {
                leave_unmeasured(part, timing.points, measured.advisory);
            } else {
                const std::optional<Finding> finding = check_time(measured);
                part.met = !finding || !add(*finding);
                part.score =
                    part.met ? timing.points : std::floor(timing.points * time_credit(timing, measured) * 100) / 100;
            }
        } else if (is_right_ && !has_error(result_.findings, Kind::TooSlow)) {
            leave_unmeasured(part, timing.points, evidence_.why_no_gpu);
        }
        result_.parts.push_back(part);
    }

    void conclude() {
        const bool earns_nothing =
            has_error(result_.findings, Kind::NoKernel) || has_error(result_.findings, Kind::Unsupported);
        if (earns_nothing) result_.deductions.clear();
        for (PartResult& part : result_.parts) {
            if (earns_nothing) part = {.part = part.part, .max_score = part.max_score, .judged = false};
            // Rounded one by one, the two could come to more than the part is worth.
            const double both = rounded_points(part.score + part.unmeasured);
            part.score = rounded_points(part.score);
            part.unmeasured = rounded_points(both - part.score);
            result_.score += part.score;
            result_.unmeasured += part.unmeasured;
        }
        for (const Deduction& deduction : result_.deductions) result_.score -= deduction.points;
        result_.score = std::max(0.0, rounded_points(result_.score));

        std::vector<Finding>& findings = result_.findings;
        std::stable_sort(findings.begin(), findings.end(), leads);
        for (Finding& finding : findings) {
            blame_dropped_call(finding, evidence_);
            if (!finding.hint.empty() ||
                (finding.severity == Severity::Warning && !spec_.warnings.contains(finding.kind)))
                continue;
            const auto own = spec_.finding_hints.find(finding.kind);
            finding.hint = own != spec_.finding_hints.end() ? own->second : general_hint(finding.kind);
        }
        const bool has_any_error = !findings.empty() && findings[0].severity == Severity::Error;
        result_.verdict = has_error(result_.findings, Kind::Unsupported) ? Verdict::Error
                          : !has_any_error                               ? Verdict::Pass
                          : is_mistake(findings[0])                      ? Verdict::Fail
                                                                         : Verdict::Slow;
        describe_runs();
    }

    void describe_runs() {
        for (const CaseRun& run : evidence_.runs) {
            std::vector<Backend>& backends = result_.backends;
            if (std::find(backends.begin(), backends.end(), run.backend) == backends.end())
                backends.push_back(run.backend);
            const std::string& name = evidence_.cases[run.case_index].run.name;
            const bool is_shown = result_.verdict == Verdict::Pass || name == result_.findings[0].case_name;
            if (!is_shown || !result_.printed.empty()) continue;
            result_.printed = run.record.printed;
            result_.printed_case = name;
        }
    }

    const Spec& spec_;
    const Evidence& evidence_;
    const std::vector<JudgedCase> cases_;
    const bool is_right_;
    std::map<Part, double> points_per_case_;
    ExerciseResult result_;
};

}  // namespace

ExerciseResult score(const Spec& spec, const Evidence& evidence) { return Scorer(spec, evidence).run(); }

bool is_right_so_far(const Spec& spec, const Evidence& evidence) {
    return !any_finding(judge_cases(spec, evidence), bars_speed_points);
}

}  // namespace cugrade
