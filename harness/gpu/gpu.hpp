// The back end that runs on a real GPU, through the driver API.
#pragma once

#include <memory>

#include "harness/plan/plan.hpp"
#include "harness/runtime/device/device.hpp"

namespace cugrade::gpu {

class Gpu : public Device {
public:
    // Call it before any other use. Until then, other workers may time.
    virtual void start(const std::string& harness_kernels) = 0;
    // At a moment when no other worker is timing. Nothing may be used or destroyed afterwards.
    virtual void close() = 0;

    // Empty if a large case whose buffers take so much can run now.
    virtual std::optional<MemoryShortage> find_shortage(uint64_t buffer_bytes) const = 0;
    // Whether a program has had pinned or managed memory that the GPU sees at another address. A kernel's arguments
    // are translated, but a pointer that is kept in memory cannot be.
    virtual bool has_moved_host_memory() const = 0;

    // For cases too large to pass through the host.
    virtual void generate(const Allocation& buffer, const Argument& argument, uint64_t key) = 0;
    virtual bool has_changed(const Allocation& buffer, const Argument& argument, uint64_t key) = 0;
    virtual bool differs(const Allocation& actual, const Allocation& expected, const Argument& argument) = 0;
    virtual void copy(const Allocation& to, const Allocation& from) = 0;
    virtual void flush_cache() = 0;

    // From now until it is closed, no other uses the GPU, and batches run behind the gate.
    virtual void begin_timing() = 0;
    // Why times cannot be trusted here; empty if they can.
    virtual std::string doubt() const = 0;
    virtual double share_taken_by_others() = 0;
    virtual void measure_limits(Times& times, bool in_double) = 0;
};

// Never throws: what is wrong is in the answer.
GpuInfo probe_gpu();

// False if a context that waited for its program would keep all other workers from the GPU.
bool can_open_ahead();

std::unique_ptr<Gpu> open_gpu();

}  // namespace cugrade::gpu
