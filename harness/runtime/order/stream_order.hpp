// NVIDIA's rules for which commands wait for which, kept as a vector clock for each stream.
#pragma once

#include <cstdint>
#include <map>

#include "harness/runtime/guest/protocol.hpp"

namespace cugrade {

using protocol::StreamId;
using CommandId = uint64_t;  // Counts up from 1, in the order of issue.

// A command, and with it all that it waits for: the latest such command of each stream.
class Clock {
public:
    bool includes(StreamId stream, CommandId command) const;
    void include(StreamId stream, CommandId command);
    void join(const Clock& other);
    // Returns whether anything is left.
    bool forget_before(CommandId command);

private:
    std::map<StreamId, CommandId> latest_;
};

class StreamOrder {
public:
    // All that a command would wait for, if it were issued to the stream now.
    Clock clock_of(StreamId stream) const;
    // Returns the command's clock.
    Clock add(StreamId stream, CommandId command);
    void make_wait(StreamId stream, const Clock& clock);
    // For commands that are known to have finished. It keeps a program with many streams quick.
    void forget_before(CommandId command);

private:
    std::map<StreamId, Clock> streams_;
    Clock legacy_;    // The blocking streams wait for this,
    Clock blocking_;  // and the legacy default stream waits for this, which has all of theirs and its own.
};

}  // namespace cugrade
