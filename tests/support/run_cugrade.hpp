// Runs the built cugrade as a user would. A suite gets this with `cugrade_test(NAME USES cugrade_test_support)`.
//
//     const CompletedProcess process = run_cugrade({"check", "2", "--format", "json"}, {.environment = {{"NO_COLOR",
//     "1"}}}); INFO(process); CHECK(process.json()["exercises"][0]["status"] == "todo");
#pragma once

#include <iosfwd>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/sandbox/process.hpp"

namespace cugrade {

using Json = nlohmann::json;

// The checkout: $CUGRADE_TEST_SOURCE_DIR, or else where it was when the tests were built.
fs::path source_folder();
// The folder of this test program, which also holds cugrade.
fs::path binary_folder();

struct ProcessOptions {
    fs::path folder = source_folder();
    // Changes to the test's own environment; nullopt removes a variable.
    std::map<std::string, std::optional<std::string>> environment;
};

struct CompletedProcess {
    int status = 0;  // As a shell gives it: 128 + N after signal N.
    std::string output;
    std::string errors;

    // Throws unless stdout is one JSON value and nothing else.
    Json json() const;
};

std::ostream& operator<<(std::ostream& stream, const CompletedProcess& process);

// Compiled files are cached in test-cache/ beside the program, unless CUGRADE_CACHE names another place.
CompletedProcess run_cugrade(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

// Any other program, with the same environment.
CompletedProcess run_program(const std::vector<std::string>& words, const ProcessOptions& options = {});

// A run of cugrade, for a test that starts it as a Process of its own.
Command cugrade_command(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

}  // namespace cugrade
