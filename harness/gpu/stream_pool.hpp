// The streams and events in which the work of a batch overlaps.
//
// The first stream is the timed one. Each other stream starts after the timer, and the timer stops after each of them.
// So a batch with one stream makes no call for this at all.
#pragma once

#include <vector>

#include "harness/gpu/stream.hpp"
#include "harness/runtime/device/device.hpp"

namespace cugrade::gpu {

// What it makes lasts as long as the worker.
class StreamPool {
public:
    StreamPool(const Driver& driver, const Stream& timed) : driver_(driver), timed_(timed), streams_{timed.handle()} {}

    // Call it before the timer starts: to make a stream may wait for the gate. `streams` may be empty.
    void prepare(std::span<const Work> batch, std::span<const StreamAssignment> streams);
    // Queues the batch after the timer's start. `queue` gets each piece of work, and its stream.
    Result queue_all(const std::function<Result(const Work&, Handle)>& queue) const;
    // Once the batch has finished: when each of its time marks was reached.
    std::vector<double> marks_us() const;

private:
    struct Step {
        const Work* work;
        StreamAssignment assignment;
        Handle event = nullptr;  // Recorded after it, if anything needs that.
    };

    const Driver& driver_;
    const Stream& timed_;
    std::vector<Handle> streams_;
    std::vector<Handle> timed_events_;
    std::vector<Handle> plain_events_;  // These cost the GPU less.
    std::vector<Step> steps_;
    std::vector<uint32_t> last_places_;  // By stream.
};

}  // namespace cugrade::gpu
