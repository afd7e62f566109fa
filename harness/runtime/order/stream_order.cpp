#include "harness/runtime/order/stream_order.hpp"

#include <algorithm>

namespace cugrade {

bool Clock::includes(StreamId stream, CommandId command) const {
    const auto found = latest_.find(stream);
    return found != latest_.end() && command <= found->second;
}

void Clock::include(StreamId stream, CommandId command) {
    CommandId& latest = latest_[stream];
    latest = std::max(latest, command);
}

void Clock::join(const Clock& other) {
    for (const auto& [stream, command] : other.latest_) include(stream, command);
}

bool Clock::forget_before(CommandId command) {
    std::erase_if(latest_, [&](const auto& entry) { return entry.second < command; });
    return !latest_.empty();
}

Clock StreamOrder::clock_of(StreamId stream) const {
    if (stream == protocol::kLegacyStream) return blocking_;
    const auto found = streams_.find(stream);
    Clock clock = found != streams_.end() ? found->second : Clock();
    if ((stream & protocol::kNonBlockingStream) == 0) clock.join(legacy_);
    return clock;
}

Clock StreamOrder::add(StreamId stream, CommandId command) {
    Clock clock = clock_of(stream);
    clock.include(stream, command);
    make_wait(stream, clock);
    return clock;
}

void StreamOrder::make_wait(StreamId stream, const Clock& clock) {
    if ((stream & protocol::kNonBlockingStream) == 0) blocking_.join(clock);
    if (stream == protocol::kLegacyStream) {
        legacy_ = blocking_;
    } else {
        streams_[stream].join(clock);
    }
}

void StreamOrder::forget_before(CommandId command) {
    legacy_.forget_before(command);
    blocking_.forget_before(command);
    for (auto stream = streams_.begin(); stream != streams_.end();)
        stream = stream->second.forget_before(command) ? std::next(stream) : streams_.erase(stream);
}

}  // namespace cugrade
