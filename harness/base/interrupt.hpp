// Ctrl-C and `kill`, put off until a program's findings so far have been told.
#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>

namespace cugrade {

// While this lives, SIGINT and SIGTERM are only noted. If one came, the destructor ends the process with it, which is
// how a shell knows to stop its script too. A signal that the process was told to ignore stays ignored.
class DeferredInterrupt {
public:
    DeferredInterrupt();
    DeferredInterrupt(const DeferredInterrupt&) = delete;
    DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
    ~DeferredInterrupt();

private:
    static constexpr std::array kSignals = {SIGINT, SIGTERM};
    std::array<struct sigaction, kSignals.size()> before_ = {};
};

// While this lives, a deferred signal also goes to that process. A terminal sends it to all, but `kill` to only one.
class InterruptRelay {
public:
    explicit InterruptRelay(pid_t process);
    InterruptRelay(const InterruptRelay&) = delete;
    InterruptRelay& operator=(const InterruptRelay&) = delete;
    ~InterruptRelay();
};

int interrupting_signal();  // 0 if none has come.
bool was_interrupted();

}  // namespace cugrade
