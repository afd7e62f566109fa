#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/sandbox/scratch.hpp"
#include "tests/support/run_cugrade.hpp"

namespace cugrade {

using Words = std::vector<std::string>;

inline std::string program(const std::string& name) { return source_folder() / "tests/run/programs" / name; }

// The number of the line that ends in the comment `mark`.
inline int marked_line(const std::string& file, const std::string& mark) {
    const Words lines = split(read_file(file), '\n');
    const auto marked =
        std::find_if(lines.begin(), lines.end(), [&](const std::string& line) { return line.ends_with("// " + mark); });
    REQUIRE(marked != lines.end());
    return static_cast<int>(marked - lines.begin()) + 1;
}

// Runs programs in a folder of their own.
struct Running {
    static Words command(const Words& options, const Words& arguments) {
        Words words = {"run", "--report", "report.json"};
        words.insert(words.end(), options.begin(), options.end());
        words.emplace_back("--");
        words.insert(words.end(), arguments.begin(), arguments.end());
        return words;
    }

    CompletedProcess run(const Words& options, const Words& arguments = {}) const {
        return run_cugrade(command(options, arguments), {.folder = scratch.path()});
    }

    // The script starts cugrade with "$@", and so can give it input.
    CompletedProcess run_in_shell(const std::string& script, const Words& options, const Words& arguments = {}) const {
        Command shell = cugrade_command(command(options, arguments), {.folder = scratch.path()});
        shell.arguments.insert(shell.arguments.begin(), {"/bin/sh", "-c", script, "sh"});
        const Captured captured = capture(shell, 600, size_t{1} << 20);
        return {captured.status.succeeded() ? 0 : std::max(captured.status.code, 1), captured.output, captured.errors};
    }

    fs::path path(const std::string& name) const { return scratch.path() / name; }
    Json report() const { return Json::parse(read_file(path("report.json"))); }

    Json first_finding() const {
        const Json findings = report().at("findings");
        REQUIRE(!findings.empty());
        return findings[0];
    }

    ScratchFolder scratch;
};

}  // namespace cugrade
