#include "harness/base/interrupt.hpp"

#include <atomic>
#include <cerrno>

namespace cugrade {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<int> signal_that_came = 0;
std::atomic<pid_t> relay_target = 0;

void note_interrupt(int signal) {
    const int saved_errno = errno;
    signal_that_came = signal;
    if (const pid_t target = relay_target; target > 0) ::kill(target, signal);
    errno = saved_errno;
}

}  // namespace

DeferredInterrupt::DeferredInterrupt() {
    struct sigaction noting = {};
    noting.sa_handler = note_interrupt;
    noting.sa_flags = SA_RESTART;
    for (size_t index = 0; index < kSignals.size(); ++index) {
        ::sigaction(kSignals[index], nullptr, &before_[index]);
        if (before_[index].sa_handler != SIG_IGN) ::sigaction(kSignals[index], &noting, nullptr);
    }
}

DeferredInterrupt::~DeferredInterrupt() {
    for (size_t index = 0; index < kSignals.size(); ++index) ::sigaction(kSignals[index], &before_[index], nullptr);
    if (was_interrupted()) (void)std::raise(signal_that_came);
}

InterruptRelay::InterruptRelay(pid_t process) {
    relay_target = process;
    if (was_interrupted()) ::kill(process, signal_that_came);
}

InterruptRelay::~InterruptRelay() { relay_target = 0; }

int interrupting_signal() { return signal_that_came; }
bool was_interrupted() { return signal_that_came != 0; }

}  // namespace cugrade
