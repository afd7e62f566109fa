#include "harness/client/program_executor.hpp"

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

// The optimiser moves a load out of its condition only if it knows the address to be valid: one in a named variable.
// A whole program built with -G is slow enough that one with no such load is worth sparing.
bool loads_fixed_shared_address(const Program& module) {
    return std::ranges::any_of(split(read_file(module.ptx), '\n'), [](const std::string& line) {
        return contains(line, "ld.shared") && !contains(line, "[%");
    });
}

}  // namespace

ProgramExecutor::ProgramExecutor(Application application, std::vector<std::string> arguments, const Compiler& compiler)
    : application_(std::move(application)),
      arguments_(std::move(arguments)),
      compiler_(compiler),
      compiled_(compiler.compile(application_)),
      input_start_(::lseek(STDIN_FILENO, 0, SEEK_CUR)) {}

Run ProgramExecutor::execute(const Request& request) const {
    if (request.purpose == Purpose::DebugRerun) return rerun_silently(request);
    Run run{.request = request,
            .compile_findings = compiled_.findings,
            .may_have_moved_loads = std::ranges::any_of(compiled_.modules, loads_fixed_shared_address)};
    if (!compiled_.modules.empty()) run.records = {run_application(compiled_.modules, arguments_, compiler_)};
    return run;
}

Run ProgramExecutor::rerun_silently(const Request& request) const {
    Application application = application_;
    application.unoptimised = true;
    application.rerun_launches = std::max<uint64_t>(request.launches, 1);
    const Compiled compiled = was_interrupted() ? Compiled() : compiler_.compile(application);
    if (compiled.modules.empty() || was_interrupted()) return {request};

    const off_t input_end = ::lseek(STDIN_FILENO, 0, SEEK_CUR);
    const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    const Redirection input(STDIN_FILENO, input_again(input_start_));
    const Redirection output(STDOUT_FILENO, nowhere);
    const Redirection errors(STDERR_FILENO, nowhere);
    Run run{.request = request, .records = {run_application(compiled.modules, arguments_, compiler_)}};
    ::lseek(STDIN_FILENO, input_end, SEEK_SET);
    return run;
}

}  // namespace cugrade
