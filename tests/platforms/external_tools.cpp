#include "tests/platforms/external_tools.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {

CompletedProcess run_script(const std::string& script, const ProcessOptions& process_options,
                            const std::vector<std::string>& arguments) {
    std::vector<std::string> words = {"/usr/bin/env", "bash", "-e", "-c", script, "bash"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run_program(words, process_options);
}

std::string must_run(const std::string& script, const ProcessOptions& process_options,
                     const std::vector<std::string>& arguments) {
    const CompletedProcess process = run_script(script, process_options, arguments);
    if (process.status != 0) throw Error(script + " failed:\n" + process.output + process.errors);
    return process.output;
}

void need_external_tools() {
    static const CompletedProcess found = run_script("hash git python3 unzip xmllint", {});
    if (found.status != 0) skip_test(std::string(trim(found.errors)));
}

std::string xpath(const fs::path& file, const std::string& expression) {
    return std::string(trim(must_run(R"sh(xmllint --nonet --xpath "string($2)" "$1")sh", {}, {file, expression})));
}

std::vector<std::string> obeyed_commands(const std::string& log) {
    constexpr std::string_view kStop = "::stop-commands::";
    std::vector<std::string> commands;
    std::string resume;
    for (const std::string& line : split(join(split(log, '\r'), "\n"), '\n')) {
        const std::string_view text = trim(line);
        if (!resume.empty()) {
            if (text.starts_with(resume)) resume.clear();
        } else if (text.starts_with(kStop)) {
            resume = "::" + std::string(text.substr(kStop.size())) + "::";
        } else if (text.starts_with("::") || contains(text, "##[")) {
            commands.emplace_back(text);
        }
    }
    return commands;
}

}  // namespace cugrade
