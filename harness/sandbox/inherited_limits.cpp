#include "harness/sandbox/inherited_limits.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>

#include "harness/base/error.hpp"

namespace cugrade {
namespace {

constexpr rlim_t kKiB = 1024;
constexpr rlim_t kMiB = 1024 * kKiB;
constexpr rlim_t kUsualStackBytes = 8 * kMiB;

struct InheritedLimit {
    int resource;
    char option;  // Of ulimit.
    const char* name;
    rlim_t unit;  // In which bash's ulimit counts.
    rlim_t least;
    rlim_t wanted = RLIM_INFINITY;
};

// `least` leaves a submission what docs/findings.md allows it. Past that, a limit ends a process: that is an error.
constexpr InheritedLimit kInheritedLimits[] = {
    {RLIMIT_FSIZE, 'f', "the size of a file", kKiB, 256 * kMiB},
    {RLIMIT_AS, 'v', "virtual memory", kKiB, 7168 * kMiB},
    {RLIMIT_DATA, 'd', "a process's data", kKiB, 4096 * kMiB},
    {RLIMIT_RSS, 'm', "resident memory", kKiB, 0},  // Linux does not enforce it.
    {RLIMIT_STACK, 's', "the stack", kKiB, kUsualStackBytes, kUsualStackBytes},
    {RLIMIT_CPU, 't', "CPU time", 1, 300},
    {RLIMIT_NPROC, 'u', "processes", 1, 128},
    {RLIMIT_NOFILE, 'n', "open files", 1, 256, 8192},
};

// The C library chose the size from the limit when the program started.
void set_stack_of_threads() {
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, kUsualStackBytes);
    ::pthread_setattr_default_np(&attributes);
    ::pthread_attr_destroy(&attributes);
}

}  // namespace

void lift_inherited_limits() {
    for (const InheritedLimit& limit : kInheritedLimits) {
        rlimit value{};
        ::getrlimit(limit.resource, &value);
        value.rlim_cur = std::clamp(limit.wanted, value.rlim_cur, value.rlim_max);
        ::setrlimit(limit.resource, &value);
    }
    set_stack_of_threads();
    ::umask(::umask(S_IRWXG | S_IRWXO) & ~S_IRWXU);
    // A write past the limit then fails with a reason, and does not end the process.
    std::signal(SIGXFSZ, SIG_IGN);
}

void check_inherited_limits() {
    for (const InheritedLimit& limit : kInheritedLimits) {
        rlimit value{};
        ::getrlimit(limit.resource, &value);
        if (value.rlim_max >= limit.least) continue;
        throw Error(
            fmt::format("the hard limit on {0} is too low here: `ulimit -H -{1}` is {2}, and cugrade needs {3}. Use a "
                        "shell without that limit, or ask the machine's administrator to raise it.",
                        limit.name, limit.option, value.rlim_max / limit.unit, limit.least / limit.unit));
    }
}

}  // namespace cugrade
