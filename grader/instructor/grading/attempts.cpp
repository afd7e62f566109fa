#include "grader/instructor/grading/attempts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "grader/course/gpu_name.hpp"
#include "grader/judge/score.hpp"

namespace cugrade {
namespace {

std::set<std::string> chance_failures(const Evidence& evidence) {
    std::set<std::string> failures;
    // The compiler's limit is on time by the clock, which a suspended job also spends.
    for (const Finding& finding : evidence.compile_findings) {
        if (finding.kind == Kind::Limit) failures.insert("limit while compiling");
    }
    for (const CaseRun& run : evidence.runs) {
        for (const Finding& finding : run.record.findings) {
            if (!finding.may_be_chance) continue;
            failures.insert(
                fmt::format("{} in case {} on {}", name_of(finding.kind), run.case_index, name_of(run.backend)));
        }
    }
    return failures;
}

template <class Test>
bool any_gpu_run(const Evidence& evidence, Test test) {
    return std::any_of(evidence.runs.begin(), evidence.runs.end(),
                       [&](const CaseRun& run) { return run.backend == Backend::Gpu && test(run.record); });
}

// Such as too little free memory, which may pass.
bool gpu_refused(const Record& record) {
    return std::any_of(record.findings.begin(), record.findings.end(),
                       [](const Finding& finding) { return finding.kind == Kind::Unsupported; });
}

bool gpu_ran_every_case(const Evidence& evidence) {
    const auto is_on_gpu = [](const CaseRun& run) { return run.backend == Backend::Gpu; };
    return std::cmp_equal(std::ranges::count_if(evidence.runs, is_on_gpu), evidence.cases.size());
}

// Its large cases after that one were not run.
bool ran_out(const Record& record) { return !record.returned; }

bool gpu_could_add(const PreparedExercise& prepared, const Policy& policy, const Evidence& evidence,
                   const GpuOffer& offer) {
    if (any_gpu_run(evidence, gpu_refused)) return true;
    if (evidence.runs.empty() || !is_right_so_far(prepared.spec, evidence)) return false;
    if (evidence.gpu_name.empty() || evidence.gpu_failed) return true;
    // A GPU that was too small will be so again, but another may not be.
    if (offer.name != evidence.gpu_name && !gpu_ran_every_case(evidence) && !any_gpu_run(evidence, ran_out))
        return true;
    if (!prepared.spec.timing || !policy.timing_counts || !offer.suits_pin) return false;
    return !suits_pin(policy, evidence.gpu_name) ||
           any_gpu_run(evidence, [](const Record& record) { return !record.times.doubt.empty(); });
}

std::string cause_of_repeat(const Attempt& earlier, const Attempt& later) {
    if (!earlier.error.empty() || may_be_chance(earlier)) return "an earlier attempt did not finish";
    if (later.evidence.gpu_name.empty()) return "it was run again";
    return earlier.evidence.gpu_name == later.evidence.gpu_name ? "it was timed again"
                                                                : "it has now run on the " + later.evidence.gpu_name;
}

}  // namespace

const GpuOffer GpuOffer::None;
const GpuOffer GpuOffer::Unpinned{.exists = true};
const GpuOffer GpuOffer::Suitable{.exists = true, .suits_pin = true};

bool suits_pin(const Policy& policy, const std::string& gpu_name) {
    return policy.gpu.empty() || names_gpu(policy.gpu, gpu_name);
}

GpuOffer offer_of(const Policy& policy, const GpuInfo& gpu) {
    return gpu.name.empty() ? GpuOffer::None : GpuOffer{true, suits_pin(policy, gpu.name), gpu.name};
}

bool may_be_chance(const Attempt& attempt) {
    const std::set<std::string> failures = chance_failures(attempt.evidence);
    return !std::includes(attempt.seen_before.begin(), attempt.seen_before.end(), failures.begin(), failures.end());
}

Attempt following(const Attempt& earlier, Attempt later) {
    later.cause = cause_of_repeat(earlier, later);
    later.seen_before = earlier.seen_before;
    later.seen_before.merge(chance_failures(earlier.evidence));
    return later;
}

Step next_step(const PreparedExercise& prepared, const Policy& policy, const std::optional<Attempt>& attempt,
               BackendChoice backend, const GpuOffer& offer) {
    if (!attempt || !attempt->error.empty()) return backend == BackendChoice::Gpu ? Step::OnGpu : Step::OnCpu;
    if (may_be_chance(*attempt)) return attempt->evidence.gpu_name.empty() || !offer.exists ? Step::OnCpu : Step::OnGpu;
    return offer.exists && gpu_could_add(prepared, policy, attempt->evidence, offer) ? Step::OnGpu : Step::None;
}

fs::path AttemptStore::file_of(const Answer& answer) const {
    return grading_.settings().out.evidence() / (answer.key + ".json");
}

std::optional<Attempt> AttemptStore::find(const Answer& answer) const {
    return load_attempt(file_of(answer), grading_.exercise(answer.exercise).cases);
}

Step AttemptStore::next_step(const Answer& answer, const GpuOffer& offer) const {
    return cugrade::next_step(grading_.exercise(answer.exercise), grading_.policy(), find(answer),
                              grading_.settings().backend, offer);
}

void AttemptStore::keep(const Answer& answer, Attempt attempt) const {
    attempt.evidence.cases = grading_.exercise(answer.exercise).cases;
    attempt.stamp = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    attempt.cause = "it was run again";
    if (const std::optional<Attempt> earlier = find(answer)) attempt = following(*earlier, std::move(attempt));
    save_attempt(file_of(answer), std::move(attempt));
}

void AttemptStore::keep_failure(const Answer& answer, Step step, const std::string& why) const {
    std::optional<Attempt> earlier = find(answer);
    if (step != Step::OnGpu || !earlier || !earlier->error.empty()) return keep(answer, {.error = why});
    if (!earlier->evidence.gpu_name.empty()) return;
    earlier->evidence.gpu_failed = true;
    earlier->evidence.why_no_gpu = why;
    save_attempt(file_of(answer), std::move(*earlier));
}

}  // namespace cugrade
