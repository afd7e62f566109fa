#include "harness/sandbox/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/pipe.hpp"
#include "harness/sandbox/layers.hpp"

namespace cugrade {
namespace {

constexpr int kInspectionPeriodMs = 50;
constexpr uint64_t kMemorySlackBytes = uint64_t{64} << 20;  // For the stack and page tables of an honest guest.

// A `status` file of /proc; empty once the process has gone.
class ProcessFacts {
public:
    explicit ProcessFacts(const fs::path& folder) {
        const Descriptor file(::open((folder / "status").c_str(), O_RDONLY | O_CLOEXEC));
        const ssize_t size = ::read(file.get(), text_.data(), text_.size());
        text_.resize(size > 0 ? size : 0);
    }

    uint64_t number(const std::string& key) const {
        const size_t at = text_.find('\n' + key + ':');
        return at == std::string::npos ? 0 : std::strtoull(&text_[at + key.size() + 2], nullptr, 10);
    }
    bool is_launcher() const { return text_.starts_with("Name:\tcugrade-confine\n"); }

private:
    std::string text_ = std::string(16384, '\0');
};

// No resource limit covers threads, page tables, or memory that was filled and then made read-only.
Exceeded inspect(pid_t guest, uint64_t memory_bytes) {
    std::error_code gone;
    // Any live thread tells of the whole process, but the first may have left.
    for (fs::directory_iterator thread("/proc/" + std::to_string(guest) + "/task", gone), end; !gone && thread != end;
         thread.increment(gone)) {
        const ProcessFacts facts(thread->path());
        if (facts.number("Threads") > kMaxGuestThreads) return Exceeded::Threads;
        const uint64_t used_bytes = (facts.number("RssAnon") + facts.number("VmSwap") + facts.number("VmPTE")) << 10;
        if (used_bytes == 0) continue;
        return memory_bytes != 0 && used_bytes > memory_bytes + kMemorySlackBytes ? Exceeded::Memory
                                                                                  : Exceeded::Nothing;
    }
    return Exceeded::Nothing;
}

// Killing a child makes its children ours, so this goes on until there are none.
void kill_descendants() {
    // A launcher among them is already cleaning up after its own parent, and gets some time for that.
    constexpr int kPatientRounds = 500;
    constexpr int kPauseUs = 2000;
    for (int round = 0;; ++round) {
        pid_t ended = 0;
        while ((ended = ::waitpid(-1, nullptr, WNOHANG)) > 0) {
        }
        if (ended < 0) return;
        for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
            const auto id = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
            if (id <= 0) continue;
            const ProcessFacts facts(entry.path());
            if (static_cast<pid_t>(facts.number("PPid")) != ::getpid()) continue;
            if (!facts.is_launcher() || round >= kPatientRounds) ::kill(id, SIGKILL);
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
    for (;;) {
        std::array<pollfd, 2> events{{{channel, POLLIN, 0}, {child_signals, POLLIN, 0}}};
        ::poll(events.data(), events.size(), is_guest ? kInspectionPeriodMs : -1);
        if (events[0].revents != 0) return Exceeded::Nothing;
        signalfd_siginfo signal{};
        if (::read(child_signals, &signal, sizeof signal) > 0) {
            siginfo_t ended{};
            ::waitid(P_PID, program, &ended, WEXITED | WNOHANG | WNOWAIT);
            if (ended.si_pid != 0) return Exceeded::Nothing;
        }
        const Exceeded exceeded = is_guest ? inspect(program, confinement->memory_bytes) : Exceeded::Nothing;
        if (exceeded != Exceeded::Nothing) return exceeded;
    }
}

ExitStatus run(Command& command, int channel) {
    const Layers layers = command.confinement ? choose_layers(command.confinement->profile) : Layers{};
    std::optional<SeparateUser> user;
    if (command.confinement && layers.user) user.emplace(command, *command.confinement, layers.mounts);
    const Pipe bubblewrap_report(O_NONBLOCK);

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const Descriptor child_signals(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
    if (!child_signals || ::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) throw_system_error("cannot watch a process");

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
