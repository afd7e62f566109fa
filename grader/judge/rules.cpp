#include "grader/judge/rules.hpp"

#include "grader/judge/endless.hpp"
#include "grader/judge/limits.hpp"

namespace cugrade {
namespace {

// On every back end: the simulator's record has no verdict where it only counted.
template <class Test>
bool holds_in_case(const Evidence& evidence, const CaseRun& run, Test test) {
    return std::ranges::all_of(
        evidence.runs, [&](const CaseRun& other) { return other.case_index != run.case_index || test(other.record); });
}

bool made_its_launches(const Record& record) {
    return record.returned && record.launches.count > 0 && !has_error(record.findings, Kind::InvalidLaunch);
}

// The kernels ran and wrote all of the output, if with wrong values.
bool covered_the_output(const Record& record) {
    const auto has_gap = [](const Mismatch& mismatch) { return mismatch.unwritten.count > 0; };
    return made_its_launches(record) && !has_error(record.findings, Kind::InvalidApiCall) &&
           std::ranges::none_of(record.mismatches, has_gap);
}

// Wrong code may do too little of everything. So a count that is too low proves something only if it is 0 in all
// cases, although the kernels did the work in one: they gave a right answer, or read the input and filled the output.
bool works_without(const Limit& rule, const Evidence& evidence) {
    bool did_the_work = false;
    for (const CaseRun& run : evidence.runs) {
        if (run.backend != Backend::Simulator) continue;
        if (measured_value(rule, run.record) > 0) return false;
        const SpecCase& task = evidence.cases[run.case_index];
        if ((!task.counted && task.part != Part::Correctness) || !holds_in_case(evidence, run, covered_the_output))
            continue;
        did_the_work = did_the_work || holds_in_case(evidence, run, has_right_output) ||
                       run.record.counters.total().global_load_bytes >= task.run.input_bytes();
    }
    return did_the_work;
}

// The run misses the rule. Whether that is the code's design, and not the effect of another fault.
bool is_proof(const Limit& rule, const Evidence& evidence, const CaseRun& run) {
    if (holds_in_case(evidence, run, has_right_output)) return true;
    if (is_average(rule.measure)) return holds_in_case(evidence, run, covered_the_output);
    const Variables& variables = evidence.cases[run.case_index].variables;
    if (rule.at_most && measured_value(rule, run.record) > rule.at_most->evaluate(variables)) {
        const bool is_sum = needs_simulator(rule.measure) || rule.measure == Measure::Launches;
        return !is_sum || !has_run_out(run.record) || rule.at_most->evaluate(variables) == 0;
    }
    return needs_simulator(rule.measure) ? works_without(rule, evidence) : made_its_launches(run.record);
}

// Where the kernels load from global memory what they should have taken from elsewhere.
SourceLine line_of_global_loads(const Spec& spec, const Counters& counters) {
    for (const Limit& rule : spec.rules) {
        if (counters.main_loader.contains(rule.of)) return counters.main_loader.at(rule.of);
    }
    return line_to_blame(Measure::GlobalLoadBytes, counters);
}

}  // namespace

bool has_right_output(const Record& record) {
    return record.returned && std::ranges::all_of(record.mismatches, &Mismatch::is_input);
}

std::vector<Finding> broken_rules(const Spec& spec, const Evidence& evidence, const CaseRun& run) {
    const SpecCase& task = evidence.cases[run.case_index];
    std::vector<Finding> findings;
    for (size_t place = 0; place < spec.rules.size(); ++place) {
        const Limit& rule = spec.rules[place];
        if (!rule.every_case && !task.counted) continue;
        if (needs_simulator(rule.measure) && run.backend != Backend::Simulator) continue;
        std::optional<Finding> finding = check_limit(rule, Kind::BrokenRule, task, run.record);
        if (!finding || !is_proof(rule, evidence, run)) continue;
        finding->rule = static_cast<int>(place);
        if (finding->where.line == 0 && needs_simulator(rule.measure))
            finding->where = line_of_global_loads(spec, run.record.counters);
        findings.push_back(std::move(*finding));
    }
    return findings;
}

}  // namespace cugrade
