#include "grader/student/debug_advice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/report/command_text.hpp"
#include "grader/report/finding_text.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/build_dir.hpp"

namespace cugrade {
namespace {

struct SanitizerUse {
    Kind kind;
    const char* options;
    const char* purpose;
};

// The first is also for all other kinds.
constexpr SanitizerUse kSanitizerUses[] = {
    {Kind::OutOfBounds, "--tool memcheck", "Find bad memory accesses"},
    {Kind::DataRace, "--tool racecheck", "Find races (it sees those in shared memory only)"},
    {Kind::UninitializedRead, "--tool initcheck", "Find reads of unset values (it sees those in global memory only)"},
    {Kind::BarrierDivergence, "--tool synccheck", "Find misused barriers"},
    {Kind::Leak, "--tool memcheck --leak-check full", "Find leaks"},
};

const SanitizerUse& sanitizer_use(const std::optional<Finding>& finding) {
    for (const SanitizerUse& use : kSanitizerUses) {
        if (finding && finding->kind == use.kind) return use;
    }
    return kSanitizerUses[0];
}

Arguments debugger_options(const DebugPrograms& programs) {
    const Arguments options = {"-q", "-ex", "set cuda break_on_launch application", "-ex", "run"};
    // ptxas garbles a path that is not plain, and the debugger then finds no source.
    return is_safe_for_shell(programs.sources.native()) ? options : Arguments{"-d", programs.sources} + options;
}

// The number of cases, if none has that name.
size_t place_named(const std::vector<SpecCase>& cases, const std::string& name) {
    const auto name_of_case = [](const SpecCase& task) { return replace_all(task.run.name, " ", ""); };
    return std::ranges::find(cases, replace_all(name, " ", ""), name_of_case) - cases.begin();
}

}  // namespace

fs::path find_gpu_tool(const std::string& name, const Toolchain& toolchain) {
    const fs::path beside = toolchain.nvcc.parent_path() / name;
    return fs::exists(beside) ? beside : program_on_path(name);
}

DebugChoice choose_debug_case(const std::vector<SpecCase>& cases, const std::vector<Finding>& findings,
                              const std::string& wanted) {
    DebugChoice choice{.place = wanted.empty() ? 0 : place_named(cases, wanted)};
    if (choice.place == cases.size()) {
        std::string names;
        for (const SpecCase& task : cases) names += "\n  --case " + typed_line({task.run.name});
        throw Error(fmt::format("there is no case `{}`. With this seed, the exercise has:{}", wanted, names));
    }
    for (const Finding& finding : findings) {
        const size_t place = place_named(cases, finding.case_name);
        if (place == cases.size() || (!wanted.empty() && place != choice.place)) continue;
        choice = {.place = place, .finding = finding};
        break;
    }
    const auto timed = std::ranges::find(cases, Part::Timing, &SpecCase::part);
    choice.profiled = wanted.empty() && timed != cases.end() ? timed - cases.begin() : choice.place;
    return choice;
}

std::string debug_advice(const std::vector<SpecCase>& cases, const DebugChoice& choice, const DebugPrograms& programs,
                         const Toolchain& toolchain, TextStyle style) {
    std::vector<std::string> missing;
    const auto tool = [&](const std::string& name) {
        const fs::path found = find_gpu_tool(name, toolchain);
        if (found.empty()) missing.push_back(name);
        return Arguments{found.empty() ? name : typed_program(found)};
    };
    std::string text =
        printable(fmt::format("Built for {}{}.\n", case_text(cases[choice.place].run.name),
                              choice.finding ? ", which shows " + finding_summary(*choice.finding) : ""));
    const auto add = [&](const std::string& purpose, const Arguments& words) {
        text += fmt::format("\n{}:\n  {}\n", printable(purpose), coloured(typed_line(words), Colour::Bold, style));
    };
    const Arguments debug = {typed_program(programs.unoptimised)};
    const SanitizerUse& use = sanitizer_use(choice.finding);
    const std::string& profiled = cases[choice.profiled].run.name;
    add("Run it, and compare with serial.cpp", debug);
    add("Step through the kernel (then: next, print VARIABLE, cuda thread 5, continue, quit)",
        tool("cuda-gdb") + debugger_options(programs) + debug);
    add(use.purpose, tool("compute-sanitizer") + split(use.options, ' ') + debug);
    add("Profile the optimised code, with " + case_text(profiled),
        tool("ncu") +
            Arguments{"--set", "full", typed_program(programs.optimised), "--case", profiled, "--no-compare"});
    text += "\nBoth programs take --case NAME; --help lists the names. After an edit, run `debug` again.\n";
    if (!missing.empty()) text += fmt::format("Not found here: {}. {}\n", join(missing, ", "), kHowToGetGpuTools);
    return text;
}

}  // namespace cugrade
