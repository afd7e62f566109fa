// A student's copy of a small course.
#pragma once

#include <doctest/doctest.h>

#include <set>

#include "tests/support/checking.hpp"
#include "tests/support/screen.hpp"

namespace cugrade {

struct StudentCourse : TemporaryCourse {
    static constexpr const char* kKernel = "exercises/02-vector-add/kernel.cu";

    StudentCourse() {
        for (const char* name : {"00-hello", "02-vector-add", "08-matrix-add"}) hand_out(name);
    }

    CompletedProcess run(const std::vector<std::string>& arguments) const { return run_cugrade(arguments, inside()); }
    CompletedProcess check(const std::string& id) const { return run({"check", id, "--backend", "sim"}); }
    std::string read(const fs::path& name) const { return read_file(path() / name); }

    static std::string right() { return read_file(solution_of("02-vector-add")); }
    static std::string overrunning() { return read_file(labelled_case("vector-add/no-bounds-check.cu")); }

    // As typed into a shell in the course's folder.
    static Captured shell(const std::string& line, const ProcessOptions& process_options) {
        Command command = cugrade_command({}, process_options);
        command.arguments = {"/bin/bash", "-c", line};
        return capture(command);
    }
};

}  // namespace cugrade
