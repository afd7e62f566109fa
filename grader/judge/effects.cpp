#include "grader/judge/effects.hpp"

#include <set>
#include <utility>

#include "grader/course/spec/kinds.hpp"

namespace cugrade {
namespace {

bool involves(const Finding& finding, const SourceLine& line) {
    return line.line != 0 && (finding.where == line || finding.related == line);
}

// A kernel's fault, such as a failed assertion, and not the host's own.
bool is_kernel_crash(const Finding& finding) { return finding.kind == Kind::Crash && finding.launch >= 0; }

// Such as the null pointer that a failed call left.
bool uses_no_buffer(const Finding& finding) {
    return finding.kind == Kind::OutOfBounds && finding.buffer.empty() && finding.element == 0;
}

// A program may survive an allocation that fails, so that is only a warning. If a kernel then uses the pointer, the
// error takes the warning's words.
std::vector<Finding> with_failed_allocation_as_cause(std::vector<Finding> findings) {
    const auto cause = std::ranges::find_if(
        findings, [](const Finding& finding) { return finding.has_bad_size && !is_error(finding); });
    const auto effect = std::ranges::find_if(findings, uses_no_buffer);
    if (cause == findings.end() || effect == findings.end()) return findings;
    effect->message = cause->message + "\n" + effect->message;
    effect->title = cause->title;
    effect->hint = cause->hint;
    effect->related = std::exchange(effect->where, cause->where);
    findings.erase(cause);
    return findings;
}

bool explains(const Finding& cause, const Finding& effect) {
    // An error is never hidden behind a warning.
    if (!is_error(cause)) return false;
    const bool are_of_kernels = has_trait(cause.kind, kAtKernelLine) && has_trait(effect.kind, kAtKernelLine);
    if (are_of_kernels && !is_error(effect) && involves(cause, effect.where)) return true;
    const bool left_work_undone = has_trait(cause.kind, kFailedCall | kRanOut) || cause.kind == Kind::Crash;
    const bool spoils_data = is_kernel_crash(cause) || (has_trait(cause.kind, kAtKernelLine) && is_mistake(cause));
    const bool lacks_a_barrier = cause.kind == Kind::BarrierDivergence && cause.launch == effect.launch;
    switch (effect.kind) {
        case Kind::UnwrittenOutput: return left_work_undone || lacks_a_barrier;
        case Kind::WrongOutput: return left_work_undone || spoils_data;
        case Kind::Crash: return effect.is_quitting && !cause.is_quitting && (left_work_undone || spoils_data);
        case Kind::UninitializedRead:
            return has_trait(cause.kind, kFailedCall) || lacks_a_barrier ||
                   (cause.kind == Kind::DataRace && involves(cause, effect.where));
        case Kind::DataRace: return lacks_a_barrier;
        // It uses the pointer or the texture that a failed call did not give.
        case Kind::OutOfBounds: return cause.kind == Kind::InvalidApiCall && uses_no_buffer(effect);
        default: return false;
    }
}

}  // namespace

std::vector<Finding> without_effects(const std::vector<Finding>& findings) {
    std::vector<Finding> causes;
    for (const Finding& finding : findings) {
        if (std::ranges::any_of(findings, [&](const Finding& other) { return explains(other, finding); })) continue;
        // One line can break two rules, as a load from the wrong memory does.
        const auto same = std::ranges::find_if(causes, [&](const Finding& other) {
            return other.rule >= 0 && finding.rule >= 0 && other.rule != finding.rule && involves(other, finding.where);
        });
        if (same == causes.end()) {
            causes.push_back(finding);
        } else if (same->message.find(finding.message) == std::string::npos) {
            same->message += "\n" + finding.message;
        }
    }
    return with_failed_allocation_as_cause(std::move(causes));
}

bool comes_of_empty_grid(const Finding& finding, size_t case_index, const Evidence& evidence) {
    if (finding.kind != Kind::UnwrittenOutput) return false;
    std::set<std::string> launched;
    std::set<std::string> refused;
    for (const CaseRun& run : evidence.runs) {
        for (const Launch& launch : run.record.launches.first) {
            if (run.case_index == case_index) launched.insert(launch.kernel);
            if (volume(launch.grid) == 0) refused.insert(launch.kernel);
        }
    }
    return launched.size() == 1 && refused.contains(*launched.begin());
}

}  // namespace cugrade
