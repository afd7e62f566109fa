// Adds up the times of launches and copies, which may overlap if they are in different streams.
#pragma once

#include <deque>
#include <set>

#include "harness/sim/cost/launch_time.hpp"

namespace cugrade::sim {

class Timeline {
public:
    explicit Timeline(const DeviceModel& model) : model_(model) {}

    void begin_batch();
    // Before each piece of work of the batch.
    void begin_work(const StreamAssignment& place);
    void add_launch(const LaunchCommand& launch, const Occupancy& occupancy, const LaunchWork& work);
    // Null stands for the host's own memory.
    void add_copy(const Allocation* to, const Allocation* from, uint64_t bytes);
    void add_fill(const Allocation& to, uint64_t bytes);
    // These two count from the start of the batch.
    double stream_us() const { return ends_us_.back(); }
    double end_batch();

    double total_us() const { return estimate_.us + (ends_us_.empty() ? 0 : stream_us()); }
    std::set<uint64_t> buffers_in_l2() const;  // By serial.
    Estimate estimate(const Sites& sites) const;

private:
    // The parts of a GPU that work side by side.
    enum class Engine : uint8_t { Multiprocessors, Upload, Download };

    struct CachedBuffer {
        uint64_t serial;
        double bytes;
        bool is_whole;
    };

    DramUse pass_through_l2(const std::map<uint64_t, BufferTraffic>& buffers);
    void add_device_copy(const std::map<uint64_t, BufferTraffic>& buffers);
    void schedule(Engine engine, double us, double busy_us);

    const DeviceModel& model_;
    Estimate estimate_;
    std::map<const Kernel*, size_t> kernels_;  // Places in the estimate.
    std::vector<ByBound> by_site_;
    std::deque<CachedBuffer> in_l2_;  // The latest first.
    double unwritten_bytes_ = 0;      // Stores that are still only in L2.

    // In this batch.
    std::vector<double> ends_us_;  // Of each piece of work.
    std::array<double, StreamAssignment::kMostStreams> stream_ends_us_{};
    std::array<double, 3> busy_until_us_{};  // By Engine.
    uint32_t stream_ = 0;
};

}  // namespace cugrade::sim
