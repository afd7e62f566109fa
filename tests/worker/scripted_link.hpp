// A guest that says what a script tells it to, one message a line:
//
//     Allocate 1 256              a call's name or number, then its words, which may be negative or hexadecimal
//     Fill @1+8 4 0 4 1           @N is the Nth address that the worker has told it, from 0
//     FindKernel 0 : store        text after a colon is the payload
//     Launch 0 1 1 1 1 1 1 = @1   words after an equals sign are the payload, eight bytes each
//     Data                        without a payload, it has as many bytes as were last asked for
//     Stream 4                    the calls from here on are in that stream
//
// Any text is a script, since other lines are skipped. At its end the guest exits.
#pragma once

#include <vector>

#include "harness/runtime/calls/link.hpp"

namespace cugrade::test {

class ScriptedLink : public Link {
public:
    explicit ScriptedLink(std::string_view script);

    void begin_call(const Limits& /*limits*/) override {}
    bool receive(GuestMessage& message) override;
    bool send(protocol::WorkerMessage sent, std::string_view payload, int descriptor) override;
    Ending end() override { return {}; }
    std::string take_printed() override { return {}; }

    std::vector<protocol::Status> replies;
    std::string written;  // All that was copied to the guest.

private:
    uint64_t value_of(const std::string& word) const;
    GuestMessage compose(protocol::Call call, std::string_view rest) const;

    std::vector<std::string> lines_;
    size_t next_line_ = 0;
    std::vector<uint64_t> addresses_;
    uint64_t asked_bytes_ = 0;
    protocol::StreamId stream_ = protocol::kLegacyStream;
};

}  // namespace cugrade::test
