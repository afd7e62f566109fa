// What one call of solve may use. docs/findings.md lists these.
#pragma once

#include <array>

#include "harness/runtime/device/device.hpp"

namespace cugrade {

struct Limits {
    double host_seconds;    // Of CPU time, so that a busy machine fails nobody. As long again may be spent asleep.
    double worker_seconds;  // The worker's own CPU time, for calls that are cheap to make and dear to serve.
    uint64_t output_bytes;
    uint64_t launches;
    uint64_t device_bytes;  // With pinned and managed memory.
    uint64_t allocations;

    bool is_endless() const { return launches == UINT64_MAX; }
};

constexpr uint64_t kHostMemoryBytes = uint64_t{2} << 30;
constexpr uint64_t kKeptOutputBytes = 4096;

constexpr Limits limits_for(TimeBudget budget) {
    constexpr std::array<Limits, 4> kLimits = {{
        {0.25, 5, 1 << 20, 2'000, uint64_t{2} << 30, 2'000},
        {4, 60, 16 << 20, 20'000, uint64_t{2} << 30, 2'000},
        {10, 300, 16 << 20, 200'000, uint64_t{2} << 30, 2'000},
        {1e18, 1e18, UINT64_MAX, UINT64_MAX, uint64_t{15} << 30, 50'000},
    }};
    return kLimits.at(static_cast<size_t>(budget));
}

}  // namespace cugrade
