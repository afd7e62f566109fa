#include "harness/sandbox/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "harness/base/error.hpp"
#include "harness/base/pipe.hpp"
#include "harness/sandbox/layers.hpp"
#include "harness/sandbox/process_status.hpp"

namespace cugrade {
namespace {

constexpr int kInspectionPeriodMs = 50;

// True under gVisor.
bool ignores_data_limit() {
    constexpr size_t kBytes = size_t{1} << 20;
    const rlimit tiny{1, 1};
    return ::setrlimit(RLIMIT_DATA, &tiny) != 0 ||
           ::mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

// A compiler leads a session, which holds all the tools that it starts.
Exceeded check_session(pid_t leader, uint64_t memory_bytes) {
    for (const pid_t id : all_processes()) {
        if (::getsid(id) == leader && check_usage(id, memory_bytes) == Exceeded::Memory) return Exceeded::Memory;
    }
    return Exceeded::Nothing;
}

// Killing a child makes its children ours, so this goes on until there are none.
void kill_descendants() {
    // A launcher among them is already cleaning up after its own parent, and gets some time for that.
    constexpr int kRoundsBeforeKillingLaunchers = 500;
    constexpr int kPauseUs = 2000;
    for (int round = 0;; ++round) {
        pid_t ended = 0;
        while ((ended = ::waitpid(-1, nullptr, WNOHANG)) > 0) {
        }
        if (ended < 0) return;
        for (const pid_t id : all_processes()) {
            const ProcessStatus status(proc_folder(id));
            if (static_cast<pid_t>(status.number("PPid")) != ::getpid()) continue;
            if (!status.is_launcher() || round >= kRoundsBeforeKillingLaunchers) ::kill(id, SIGKILL);
        }
        ::usleep(kPauseUs);
    }
}

// Returns once the program has replaced the child, which closes the pipe.
pid_t start(const Command& command, const Layers& layers, const SeparateUser* user, int bubblewrap_report) {
    Pipe failure;
    const pid_t child = fork_or_throw();
    if (child == 0) {
        try {
            become_program(command, layers, user, bubblewrap_report);
        } catch (const std::exception& error) {
            const std::string_view cause = error.what();
            ::_exit(::write(failure.sink.get(), cause.data(), cause.size()) < 0 ? 2 : 1);
        }
    }
    ::setpgid(0, 0);  // Out of reach of a signal to cugrade's whole group.
    failure.sink.reset();
    std::array<char, 4096> cause{};
    const ssize_t size = ::read(failure.source.get(), cause.data(), cause.size());
    if (size <= 0) return child;
    ::waitpid(child, nullptr, 0);
    throw Error(std::string(cause.data(), size));
}

// Until the program ends, exceeds a limit or is no longer wanted.
Exceeded watch(pid_t program, const std::optional<Confinement>& confinement, int channel, int child_signals) {
    const bool is_guest = confinement && confinement->profile != Profile::Compiler;
    const uint64_t memory_bytes = confinement ? confinement->memory_bytes : 0;
    const bool is_checked = is_guest || (memory_bytes != 0 && succeeds_in_child(ignores_data_limit));
    const auto check = is_guest ? check_usage : check_session;
    for (;;) {
        std::array<pollfd, 2> events{{{channel, POLLIN, 0}, {child_signals, POLLIN, 0}}};
        ::poll(events.data(), events.size(), is_checked ? kInspectionPeriodMs : -1);
        if (events[0].revents != 0) return Exceeded::Nothing;
        signalfd_siginfo signal{};
        if (::read(child_signals, &signal, sizeof signal) > 0) {
            siginfo_t ended{};
            ::waitid(P_PID, program, &ended, WEXITED | WNOHANG | WNOWAIT);
            if (ended.si_pid != 0) return Exceeded::Nothing;
        }
        const Exceeded exceeded = is_checked ? check(program, memory_bytes) : Exceeded::Nothing;
        if (exceeded != Exceeded::Nothing) return exceeded;
    }
}

ExitStatus run(Command& command, int channel) {
    const Layers layers = choose_layers(command);
    std::optional<SeparateUser> user;
    if (command.confinement && layers.user) user.emplace(command, *command.confinement, layers.mounts);
    const Pipe bubblewrap_report(O_NONBLOCK);

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const Descriptor child_signals(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
    if (!child_signals) throw_system_error("cannot watch a process");
    // Older gVisor refuses this. There, only the program's process group is killed with it.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);

    const pid_t program = start(command, layers, user ? &*user : nullptr, bubblewrap_report.sink.get());
    // Whoever reads from the program must see the end of the stream when the program closes it.
    for (const auto& [number, ours] : command.descriptors) ::close(number);
    reply(channel, {std::to_string(program)});

    ExitStatus status{.exceeded = watch(program, command.confinement, channel, child_signals.get())};
    ::kill(program, SIGKILL);
    ::kill(-program, SIGKILL);
    int raw = 0;
    ::waitpid(program, &raw, 0);
    kill_descendants();
    if (WIFEXITED(raw)) status.code = WEXITSTATUS(raw);
    if (WIFSIGNALED(raw)) status.signal = WTERMSIG(raw);
    return layers.bubblewrap ? bubblewrap_status(status, bubblewrap_report.source.get(), command.arguments[0]) : status;
}

}  // namespace

void supervise(Command command, int channel) {
    for (int number = 0; number < channel; ++number) {
        if (::fcntl(number, F_GETFD) >= 0) command.descriptors[number] = number;
    }
    const ExitStatus status = run(command, channel);
    reply(channel, {std::to_string(status.code), std::to_string(status.signal),
                    std::to_string(static_cast<int>(status.exceeded))});
}

}  // namespace cugrade
