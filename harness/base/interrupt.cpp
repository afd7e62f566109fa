#include "harness/base/interrupt.hpp"

#include <atomic>
#include <cerrno>

namespace cugrade {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<bool> interrupt_came = false;
std::atomic<pid_t> relay_target = 0;

void note_interrupt(int /*signal*/) {
    const int saved_errno = errno;
    interrupt_came = true;
    if (const pid_t target = relay_target; target > 0) ::kill(target, SIGINT);
    errno = saved_errno;
}

}  // namespace

DeferredInterrupt::DeferredInterrupt() {
    struct sigaction noting = {};
    noting.sa_handler = note_interrupt;
    noting.sa_flags = SA_RESTART;
    ::sigaction(SIGINT, nullptr, &before_);
    if (before_.sa_handler != SIG_IGN) ::sigaction(SIGINT, &noting, nullptr);
}

DeferredInterrupt::~DeferredInterrupt() {
    ::sigaction(SIGINT, &before_, nullptr);
    if (interrupt_came) (void)std::raise(SIGINT);
}

InterruptRelay::InterruptRelay(pid_t process) {
    relay_target = process;
    if (interrupt_came) ::kill(process, SIGINT);
}

InterruptRelay::~InterruptRelay() { relay_target = 0; }

bool was_interrupted() { return interrupt_came; }

}  // namespace cugrade
