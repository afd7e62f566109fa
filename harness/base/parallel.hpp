#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace cugrade {

// Those that this process may run on.
inline size_t allowed_cores() {
    cpu_set_t allowed;
    return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                 : std::max(std::thread::hardware_concurrency(), 1U);
}

// Calls `act` for each index, on up to that many cores. What it throws is thrown here, once all threads have ended.
template <class Act>
void in_parallel(size_t count, size_t most_at_once, Act act) {
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t index = next++; index < count; index = next++) act(index);
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<size_t>({count, most_at_once, std::thread::hardware_concurrency()}))
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace cugrade
