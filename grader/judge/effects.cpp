#include "grader/judge/effects.hpp"

#include <set>

#include "grader/course/spec/kinds.hpp"

namespace cugrade {
namespace {

bool involves(const Finding& finding, const SourceLine& line) {
    return line.line != 0 && (finding.where == line || finding.related == line);
}

// A kernel's fault, such as a failed assertion, and not the host's own.
bool is_kernel_crash(const Finding& finding) { return finding.kind == Kind::Crash && finding.launch >= 0; }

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
        case Kind::OutOfBounds:
            return cause.kind == Kind::InvalidApiCall && effect.buffer.empty() && effect.element == 0;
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
    return causes;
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
