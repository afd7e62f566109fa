// The guest's main when it is graded: calls solve each time the worker asks.
#include <cstdio>

#include "harness/runtime/guest/connection.hpp"

extern "C" void cugrade_call_solve(void** arguments);

int main() {
    using namespace cugrade::guest;
    constexpr int kMaxArguments = 256;
    uint64_t values[kMaxArguments];
    void* arguments[kMaxArguments];
    for (int index = 0; index < kMaxArguments; ++index) arguments[index] = &values[index];
    for (const int number : cugrade::protocol::kOutsideSignals) report_fatal_signal(number);
    for (;;) {
        (void)fflush(stdout);
        ask(Call::Ready, {}, {}, {values, sizeof values});
        (void)cudaGetLastError();  // One case's error is not the next one's.
        cugrade_call_solve(arguments);
    }
}
