// The back end that runs on a real GPU, through the driver API.
#pragma once

#include <functional>
#include <memory>

#include "harness/device/device.hpp"
#include "harness/plan/plan.hpp"

namespace cugrade::gpu {

class Gpu : public Device {
public:
    // Other workers may time while this one waits. It comes back ready for a new program: call it only when none is
    // loaded.
    virtual void stand_by(const std::function<void()>& wait) = 0;

    // For cases too large to pass through the host.
    virtual void generate(const Allocation& buffer, const Argument& argument, uint64_t key) = 0;
    virtual bool has_changed(const Allocation& buffer, const Argument& argument, uint64_t key) = 0;
    virtual bool differs(const Allocation& actual, const Allocation& expected, const Argument& argument) = 0;
    virtual void copy(const Allocation& to, const Allocation& from) = 0;
    virtual void flush_cache() = 0;

    // From now until this worker ends or stands by, no other uses the GPU, and batches run behind the gate.
    virtual void begin_timing() = 0;
    // Why times cannot be trusted here; empty if they can.
    virtual std::string doubt() const = 0;
    virtual double share_taken_by_others() = 0;
    virtual void measure_limits(Times& times) = 0;
};

// Never throws: what is wrong is in the answer.
GpuInfo probe_gpu();

std::unique_ptr<Gpu> open_gpu(const std::string& harness_kernels);

}  // namespace cugrade::gpu
