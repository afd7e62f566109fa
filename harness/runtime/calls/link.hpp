// The worker's side of the conversation with a guest. Tests and the fuzzer put a script in the guest's place.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "harness/plan/record.hpp"
#include "harness/runtime/calls/limits.hpp"
#include "harness/runtime/guest/protocol.hpp"
#include "harness/sandbox/process.hpp"

namespace cugrade {

constexpr const char* kTampered = "The program wrote to the connection that carries its CUDA calls.";

struct GuestMessage {
    protocol::Request request{};
    std::string payload;
};

inline std::vector<uint64_t> frames_of(const protocol::Request& request) {
    return {std::begin(request.frames), std::find(std::begin(request.frames), std::end(request.frames), 0)};
}

struct Ending {
    ExitStatus status;
    std::optional<Finding> finding;  // If the worker ended it, for passing a limit.
};

class Link {
public:
    Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    virtual ~Link() = default;

    virtual void begin_call(const Limits& limits) = 0;
    // False if the guest has ended, or the user has interrupted it.
    virtual bool receive(GuestMessage& message) = 0;
    // False if the guest has ended, which the next receive says too.
    virtual bool send(protocol::WorkerMessage sent, std::string_view payload, int descriptor) = 0;
    virtual Ending end() = 0;
    virtual std::string take_printed() = 0;
    virtual HostUsage usage() const { return {}; }  // Since begin_call.
};

}  // namespace cugrade
