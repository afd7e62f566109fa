#include "harness/gpu/stream_pool.hpp"

namespace cugrade::gpu {
namespace {

constexpr unsigned kEventWithoutTime = 2;

}  // namespace

void StreamPool::prepare(std::span<const Work> batch, std::span<const StreamAssignment> streams) {
    size_t timed_used = 0;
    size_t plain_used = 0;
    const auto give_event = [&](Step& step, bool is_timed) {
        if (step.event != nullptr) return;
        std::vector<Handle>& events = is_timed ? timed_events_ : plain_events_;
        size_t& used = is_timed ? timed_used : plain_used;
        if (used == events.size())
            driver_.check(driver_.cuEventCreate(&events.emplace_back(), is_timed ? 0 : kEventWithoutTime),
                          "create an event");
        step.event = events[used++];
    };
    steps_.clear();
    last_places_.clear();
    for (uint32_t place = 0; place < batch.size(); ++place) {
        steps_.push_back({&batch[place], streams.empty() ? StreamAssignment() : streams[place]});
        Step& step = steps_.back();
        if (std::holds_alternative<TimeMark>(*step.work)) give_event(step, true);
        for (const uint32_t earlier : step.assignment.waits_for) give_event(steps_[earlier], false);
        if (step.assignment.stream >= last_places_.size()) last_places_.resize(step.assignment.stream + 1);
        last_places_[step.assignment.stream] = place;
    }
    for (size_t stream = 1; stream < last_places_.size(); ++stream) give_event(steps_[last_places_[stream]], false);
    while (streams_.size() < last_places_.size())
        driver_.check(driver_.cuStreamCreate(&streams_.emplace_back(), 0), "create a stream");
}

Result StreamPool::queue_all(const std::function<Result(const Work&, Handle)>& queue) const {
    Result result = kSuccess;
    const auto make_wait = [&](Handle stream, Handle event) {
        if (result == kSuccess) result = driver_.cuStreamWaitEvent(stream, event, 0);
    };
    for (size_t stream = 1; stream < last_places_.size(); ++stream) make_wait(streams_[stream], timed_.start_event());
    for (const Step& step : steps_) {
        Handle stream = streams_[step.assignment.stream];
        for (const uint32_t earlier : step.assignment.waits_for) make_wait(stream, steps_[earlier].event);
        if (result == kSuccess) result = queue(*step.work, stream);
        if (result == kSuccess && step.event != nullptr) result = driver_.cuEventRecord(step.event, stream);
    }
    for (size_t stream = 1; stream < last_places_.size(); ++stream)
        make_wait(streams_[0], steps_[last_places_[stream]].event);
    return result;
}

std::vector<double> StreamPool::marks_us() const {
    std::vector<double> times;
    for (const Step& step : steps_) {
        if (std::holds_alternative<TimeMark>(*step.work)) times.push_back(timed_.elapsed_us(step.event));
    }
    return times;
}

}  // namespace cugrade::gpu
