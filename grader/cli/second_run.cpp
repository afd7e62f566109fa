#include "grader/cli/second_run.hpp"

#include <fcntl.h>

#include <algorithm>

#include "harness/base/descriptor.hpp"
#include "harness/base/error.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/pipe.hpp"
#include "harness/base/text.hpp"
#include "harness/client/worker_client.hpp"

namespace cugrade {
namespace {

// While this lives, one of the standard streams is another file.
class Redirection {
public:
    Redirection(int stream, const Descriptor& file) : stream_(stream), saved_(::fcntl(stream, F_DUPFD_CLOEXEC, 3)) {
        if (::dup2(file.get(), stream) < 0) throw_system_error("cannot redirect a standard stream");
    }
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;
    ~Redirection() { ::dup2(saved_.get(), stream_); }

private:
    int stream_;
    Descriptor saved_;
};

// The same input again, or else an empty pipe, which the guest takes as a reason to leave if it needs any.
Descriptor input_again(off_t start) {
    if (start >= 0 && ::lseek(STDIN_FILENO, start, SEEK_SET) == start)
        return Descriptor(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3));
    return Pipe().source;
}

Record rehearse(Invocation invocation, uint64_t launches, const Compiler& compiler) {
    invocation.application.unoptimised = true;
    invocation.application.rerun_launches = launches;
    const Compiled compiled = compiler.compile(invocation.application);
    if (compiled.modules.empty() || was_interrupted()) return {};
    const off_t input_end = ::lseek(STDIN_FILENO, 0, SEEK_CUR);
    const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    const Redirection input(STDIN_FILENO, input_again(invocation.input_start));
    const Redirection output(STDOUT_FILENO, nowhere);
    const Redirection errors(STDERR_FILENO, nowhere);
    Record record = run_application(compiled.modules, invocation.arguments, compiler);
    ::lseek(STDIN_FILENO, input_end, SEEK_SET);
    return record;
}

// The optimiser moves a load out of its condition only if it knows the address to be valid: one in a named variable.
// Unoptimised code is slow enough that a program with no such load is worth sparing.
bool loads_fixed_shared_address(const Program& module) {
    const std::vector<std::string> lines = split(read_file(module.ptx), '\n');
    return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
        return line.find("ld.shared") != std::string::npos && line.find("[%") == std::string::npos;
    });
}

// Two builds may meet the two sides of a race in either order, and a load that was moved may have lost its line.
bool is_same_fault(const Finding& first, const Finding& second) {
    const auto names = [&](const SourceLine& line) {
        return line.line != 0 && (line == second.where || line == second.related);
    };
    return first.kind == second.kind && second.severity == Severity::Error &&
           (first.where.line == 0 || first.launch == second.launch || names(first.where) || names(first.related));
}

}  // namespace

void confirm_by_second_run(Record& record, const std::vector<Program>& modules, const Invocation& invocation,
                           const Compiler& compiler) {
    if (record.findings.empty()) return;
    const bool may_have_moved = std::any_of(modules.begin(), modules.end(), loads_fixed_shared_address);
    const auto is_doubtful = [&](const Finding& finding) {
        return finding.needs_confirming && finding.severity == Severity::Error &&
               (may_have_moved || finding.kind == Kind::UninitializedRead);
    };
    uint64_t launches = 0;
    for (const Finding& finding : record.findings) {
        if (!is_doubtful(finding)) continue;
        // An undefined value's launch is the one that picked it up, and it may do its harm in any later one.
        const bool is_known = finding.kind != Kind::UninitializedRead && finding.launch >= 0 &&
                              static_cast<size_t>(finding.launch) < record.launches.first.size();
        launches =
            std::max(launches, std::min(is_known ? finding.launch + uint64_t{1} : UINT64_MAX, record.launches.count));
    }
    if (launches == 0) return;

    const Record second = was_interrupted() ? Record() : rehearse(invocation, launches, compiler);
    const auto is_unconfirmed = [&](const Finding& finding) {
        return is_doubtful(finding) &&
               std::none_of(second.findings.begin(), second.findings.end(),
                            [&](const Finding& other) { return is_same_fault(finding, other); });
    };
    if (second.returned && second.launches.count >= launches) std::erase_if(record.findings, is_unconfirmed);
    for (Finding& finding : record.findings) {
        if (!is_unconfirmed(finding)) continue;
        finding.severity = Severity::Warning;
        finding.message += " The optimiser may have caused this; a second run without it did not get as far.";
    }
}

}  // namespace cugrade
