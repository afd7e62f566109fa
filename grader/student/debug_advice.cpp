#include "grader/student/debug_advice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/report/command_text.hpp"
#include "grader/report/finding_text.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/build_dir.hpp"

namespace cugrade {
namespace {

// The number of cases, if none has that name.
size_t place_named(const std::vector<SpecCase>& cases, const std::string& name) {
    const auto name_of_case = [](const SpecCase& task) { return replace_all(task.run.name, " ", ""); };
    return std::ranges::find(cases, replace_all(name, " ", ""), name_of_case) - cases.begin();
}

}  // namespace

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
    const std::string& profiled = cases[choice.profiled].run.name;
    add("Run it, and compare with serial.cpp", debug);
    const std::optional<Kind> kind = choice.finding ? std::optional(choice.finding->kind) : std::nullopt;
    for (const GpuToolCall& call : {debugger_call(programs), sanitizer_call(kind)})
        add(call.purpose, tool(call.tool) + call.options + debug);
    add("Profile the optimised code, with " + case_text(profiled),
        tool("ncu") +
            Arguments{"--set", "full", typed_program(programs.optimised), "--case", profiled, "--no-compare"});
    text += "\nBoth programs take --case NAME; --help lists the names. After an edit, run `debug` again.\n";
    if (!missing.empty()) text += fmt::format("Not found here: {}. {}\n", join(missing, ", "), kHowToGetGpuTools);
    return text;
}

}  // namespace cugrade
