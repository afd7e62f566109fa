// Runs a program of this folder on the simulator, and reads what a GPU printed for it.
#pragma once

#include <doctest/doctest.h>

#include <map>

#include "harness/base/text.hpp"
#include "tests/support/run_cugrade.hpp"

namespace cugrade {

using Lines = std::vector<std::string>;

inline fs::path recorded_folder() { return source_folder() / "tests/recorded"; }

inline Lines lines_of(std::string_view text) { return split(trim(text), '\n'); }

inline Lines recording(const std::string& name) {
    Lines lines = lines_of(read_file(recorded_folder() / "recordings" / (name + ".txt")));
    REQUIRE(lines.size() > 10);
    return lines;
}

inline CompletedProcess simulate(const std::string& program, const std::vector<std::string>& rest = {}) {
    std::vector<std::string> arguments = {"run", recorded_folder() / program};
    arguments.insert(arguments.end(), rest.begin(), rest.end());
    return run_cugrade(arguments);
}

inline void check_same(const Lines& simulated, const Lines& recorded) {
    REQUIRE(simulated.size() == recorded.size());
    for (size_t line = 0; line < recorded.size(); ++line) CHECK(simulated[line] == recorded[line]);
}

// A recording of a program that runs in parts, by their names.
inline std::map<std::string, Lines> parts_of(const Lines& recorded) {
    std::map<std::string, Lines> parts;
    std::string name;
    for (const std::string& line : recorded) {
        if (line.starts_with("== ")) {
            name = line.substr(3);
        } else {
            parts[name].push_back(line);
        }
    }
    return parts;
}

inline void check_part(const std::string& program, const std::string& name, const Lines& recorded) {
    const CompletedProcess reply = simulate(program, {"--", name});
    INFO(name, "\n", reply.errors.substr(0, 300));
    check_same(lines_of(reply.output), recorded);
}

// See api/calls.cuh.
inline std::string plan_without_failures(const Lines& recorded) {
    std::string plan;
    for (const std::string& line : recorded) {
        if (contains(line, " -> ")) plan += contains(line, " -> cudaSuccess") ? '.' : 'x';
    }
    return plan;
}

}  // namespace cugrade
