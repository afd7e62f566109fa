#include "harness/worker/forked_call.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "harness/base/descriptor.hpp"
#include "harness/base/error.hpp"
#include "harness/base/mapping.hpp"
#include "harness/base/text.hpp"
#include "harness/plan/plan.hpp"
#include "harness/runtime/calls/abnormal_exit.hpp"

namespace cugrade {
namespace {

constexpr size_t kGuardBytes = size_t{1} << 20;
constexpr size_t kKeptBytes = 2000;
// Code that sleeps uses no CPU time, and a busy machine must not be taken for it.
constexpr unsigned kWaitingFactor = 30;

// In the side process, the descriptor of the worker's socket leads to a file in its place. One of these goes there.
struct ExitRecord {
    bool returned;
    const std::byte* address;
    std::array<char, kKeptBytes> text;
};

void leave_words(const ExitRecord& words) {
    if (::pwrite(kWorkerSocket, &words, sizeof words, 0) < 0) ::_exit(1);
}

// The handler is reset, so the access is tried again and ends the process.
void note_address(int /*signal*/, siginfo_t* cause, void* /*context*/) {
    leave_words({.address = static_cast<const std::byte*>(cause->si_addr)});
}

[[noreturn]] void be_side_process(const std::function<std::string()>& code, pid_t worker, int words, int errors,
                                  unsigned seconds) noexcept {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != worker) ::_exit(1);
    ::prctl(PR_SET_DUMPABLE, 0);
    ::dup2(words, kWorkerSocket);
    ::dup2(errors, STDERR_FILENO);
    struct sigaction action = {};
    action.sa_sigaction = note_address;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
    ::sigaction(SIGSEGV, &action, nullptr);
    for (const int signal : {SIGFPE, SIGPROF, SIGALRM}) std::signal(signal, SIG_DFL);
    const itimerval limit = {.it_value = {.tv_sec = seconds}};
    ::setitimer(ITIMER_PROF, &limit, nullptr);
    ::alarm(kWaitingFactor * seconds);
    ExitRecord last{.returned = true};
    code().copy(last.text.data(), last.text.size() - 1);
    leave_words(last);
    ::_exit(0);
}

Descriptor memory_file() {
    Descriptor file(::memfd_create("cugrade", MFD_CLOEXEC));
    if (!file) throw_system_error("cannot make a file in memory");
    return file;
}

// A failed assert says there what failed.
std::string last_line_of(const Descriptor& errors) {
    const off_t end = ::lseek(errors.get(), 0, SEEK_END);
    std::string text(kKeptBytes, '\0');
    const ssize_t size = ::pread(errors.get(), text.data(), text.size(), std::max<off_t>(0, end - off_t{kKeptBytes}));
    text.resize(std::max<ssize_t>(size, 0));
    return split(trim(text), '\n').back();
}

std::string describe_fault(int status, const ExitRecord& words, const std::vector<const GuardedCopy*>& copies,
                           unsigned seconds) {
    if (WIFEXITED(status)) return fmt::format("ended the program, with status {}", WEXITSTATUS(status));
    const int signal = WTERMSIG(status);
    if (signal == SIGPROF || signal == SIGALRM) return fmt::format("did not return within {} s", seconds);
    for (const GuardedCopy* copy : copies) {
        if (const std::string place = copy->describe_overrun(words.address); !place.empty()) return "reached " + place;
    }
    return fmt::format("crashed ({})", ::strsignal(signal));
}

}  // namespace

GuardedCopy::GuardedCopy(std::string name, std::span<const std::byte> bytes) : name_(std::move(name)) {
    const size_t inside = round_up(bytes.size(), ::sysconf(_SC_PAGESIZE));
    void* start = ::mmap(nullptr, inside + 2 * kGuardBytes, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw_system_error("cannot make room for a copy of " + name_);
    whole_ = {static_cast<std::byte*>(start), inside + 2 * kGuardBytes};
    if (::mprotect(&whole_[kGuardBytes], inside, PROT_READ | PROT_WRITE) != 0) {
        ::munmap(whole_.data(), whole_.size());
        throw_system_error("cannot make room for a copy of " + name_);
    }
    bytes_ = whole_.subspan(kGuardBytes + inside - bytes.size(), bytes.size());
    std::copy(bytes.begin(), bytes.end(), bytes_.begin());
}

GuardedCopy::~GuardedCopy() { ::munmap(whole_.data(), whole_.size()); }

std::string GuardedCopy::describe_overrun(const std::byte* address) const {
    if (reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(whole_.data()) >= whole_.size()) return "";
    return fmt::format("{} of `{}`", address < bytes_.data() ? "before the start" : "past the end", name_);
}

ForkedOutcome call_in_fork(const std::function<std::string()>& code, const std::vector<const GuardedCopy*>& copies,
                           unsigned seconds) {
    const Descriptor words_file = memory_file();
    const Descriptor errors = memory_file();
    const pid_t worker = ::getpid();
    const pid_t child = ::fork();
    if (child < 0) throw_system_error("cannot start a process for serial.cpp");
    if (child == 0) be_side_process(code, worker, words_file.get(), errors.get(), seconds);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) throw_system_error("cannot wait for serial.cpp");
    }
    ExitRecord words{};
    if (::pread(words_file.get(), &words, sizeof words, 0) < 0) throw_system_error("cannot hear from serial.cpp");
    if (words.returned) return {.text = words.text.data()};
    if (WIFSIGNALED(status) && is_from_outside(WTERMSIG(status)))
        throw Error(
            fmt::format("the process for serial.cpp was ended from outside ({})", ::strsignal(WTERMSIG(status))));
    const std::string said = last_line_of(errors);
    return {.fault = describe_fault(status, words, copies, seconds) + (said.empty() ? "" : ". It said: " + said)};
}

}  // namespace cugrade
