#include "harness/compile/architecture.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/compile/diagnostics.hpp"

namespace cugrade {
namespace {

// Those that added to the language. A variant such as 90a is left out: it runs on one kind of GPU, and it accepts
// shared arrays that are too large for all others.
constexpr int kNewerArchitectures[] = {80, 86, 89, 90};

// nvcc has no one message for this: a name is undefined, a type is incomplete, or ptxas refuses an instruction.
bool could_be_for_want_of_newer_arch(const Compiled& failed) {
    const std::vector<Diagnostic> errors = errors_in(failed.log);
    if (errors.empty() || failed.findings.at(0).kind != Kind::CompileError || errors[0].is_in_caller()) return false;
    constexpr const char* kOtherCauses[] = {"error: expected a \"", "No such file", "undefined reference"};
    return std::ranges::none_of(kOtherCauses, [&](const char* cause) { return contains(errors[0].headline, cause); });
}

}  // namespace

Compiled compile_for_oldest_arch(const Toolchain& toolchain, const std::string& arch,
                                 const std::function<Compiled(const std::string&)>& compile) {
    Compiled first = compile(arch);
    if (!first.modules.empty() || !could_be_for_want_of_newer_arch(first)) return first;
    std::vector<std::string> newer;
    for (const int number : kNewerArchitectures) {
        if (number > leading_number(after(arch, "_")) && std::ranges::count(toolchain.architectures, number) > 0)
            newer.push_back("compute_" + std::to_string(number));
    }
    if (newer.empty()) return first;

    // The newest goes first, so that an ordinary mistake costs only one more try.
    Compiled newest = compile(newer.back());
    if (newest.modules.empty()) {
        const std::vector<Diagnostic> errors = errors_in(newest.log);
        const auto remains = [&](const Diagnostic& error) {
            return std::ranges::count(errors, error.headline, &Diagnostic::headline) > 0;
        };
        // The errors that the newer architecture has mended would only hide the real mistake.
        const bool is_clearer = !errors.empty() && !std::ranges::all_of(errors_in(first.log), remains);
        return is_clearer ? newest : first;
    }
    newer.pop_back();
    for (const std::string& older : newer) {
        if (Compiled compiled = compile(older); !compiled.modules.empty()) return compiled;
    }
    return newest;
}

int capability_needed_by(const Program& program) {
    return leading_number(after(read_file(program.ptx), "\n.target sm_"));
}

}  // namespace cugrade
