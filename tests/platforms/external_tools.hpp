// Stand-ins for the services' own programs: a shell, an XML parser, and the part of GitHub's runner that reads a log.
#pragma once

#include "tests/support/run_cugrade.hpp"

namespace cugrade {

// Runs `bash -e -c SCRIPT`, with `arguments` as $1 and on.
CompletedProcess run_script(const std::string& script, const ProcessOptions& process_options,
                            const std::vector<std::string>& arguments = {});
// Likewise, but a failure is an Error. Returns stdout.
std::string must_run(const std::string& script, const ProcessOptions& process_options,
                     const std::vector<std::string>& arguments = {});

// Skips the test if git, python3, unzip or xmllint is missing.
void need_external_tools();

// By libxml2, so call need_external_tools first. Throws if the file is not well-formed.
std::string xpath(const fs::path& file, const std::string& expression);

// The lines of a step's output that the runner would take for commands, less those that stop and resume commands.
std::vector<std::string> obeyed_commands(const std::string& log);

}  // namespace cugrade
