#include "grader/console/github_step.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "grader/console/terminal.hpp"
#include "grader/report/report.hpp"
#include "harness/base/descriptor.hpp"
#include "harness/base/environment.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"

namespace cugrade {
namespace {

std::string unguessable_token() {
    std::array<char, 32> bytes{};
    if (::getentropy(bytes.data(), bytes.size()) != 0) throw_system_error("cannot get random bytes");
    return sha256({bytes.data(), bytes.size()});
}

// GitHub refuses a larger summary whole, and the step may have written some already.
void add_to_summary(const fs::path& file, const std::vector<ExerciseResult>& results) {
    constexpr off_t kLargestSummary = 1 << 20;
    const Descriptor summary(::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!summary) throw_system_error("cannot write the step's summary to " + file.string());
    const off_t room = kLargestSummary - 1 - std::max<off_t>(0, ::lseek(summary.get(), 0, SEEK_END));
    if (room <= 0) return;
    const std::string text = "\n" + markdown_report(results, room);
    if (::write(summary.get(), text.data(), text.size()) != static_cast<ssize_t>(text.size()))
        throw_system_error("cannot write the step's summary to " + file.string());
}

}  // namespace

GithubStep::GithubStep() : token_(unguessable_token()) {
    print(stdout, fmt::format("::stop-commands::{}\n", token_));
    if (::dup2(STDOUT_FILENO, STDERR_FILENO) < 0) throw_system_error("cannot join stderr to stdout");
}

void GithubStep::conclude(const std::vector<ExerciseResult>& results, bool strict) const {
    print(stdout, github_log_text(results));
    if (const std::string file = variable_or("GITHUB_STEP_SUMMARY", ""); !file.empty()) {
        try {
            add_to_summary(file, results);
        } catch (const Error& error) {
            complain(error.what());  // The verdict stands without it.
        }
    }
    const fs::path workspace = fs::weakly_canonical(fs::absolute(variable_or("GITHUB_WORKSPACE", ".")));
    print(stdout, fmt::format("::{}::\n{}", token_, github_annotations(results, workspace, strict)));
}

}  // namespace cugrade
