// Ctrl-C, put off until a program's findings so far have been told.
#pragma once

#include <sys/types.h>

#include <csignal>

namespace cugrade {

// While this lives, SIGINT is only noted. If one came, the destructor ends the process with it, which is how a shell
// knows to stop its script too. A SIGINT that the process was told to ignore stays ignored.
class DeferredInterrupt {
public:
    DeferredInterrupt();
    DeferredInterrupt(const DeferredInterrupt&) = delete;
    DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
    ~DeferredInterrupt();

private:
    struct sigaction before_ = {};
};

// While this lives, a deferred SIGINT also goes to that process. A terminal sends it to all, but `kill` to only one.
class InterruptRelay {
public:
    explicit InterruptRelay(pid_t process);
    InterruptRelay(const InterruptRelay&) = delete;
    InterruptRelay& operator=(const InterruptRelay&) = delete;
    ~InterruptRelay();
};

bool was_interrupted();

}  // namespace cugrade
