#pragma once

#include "harness/runtime/calls/session.hpp"

namespace cugrade::test {

// A session on the simulator, with the module of simulated_session.cpp. Its solve gets one buffer, `data`, of 64 bytes.
// Only one can exist at a time, since managed memory is mapped at a fixed address.
class SimulatedSession {
public:
    explicit SimulatedSession(std::unique_ptr<Link> link, Residence residence = Residence::Device);

    Record call_solve();
    Record run_to_end();
    Session& session() { return session_; }

private:
    Record with_observations(Record record);

    std::unique_ptr<Device> device_;
    std::unique_ptr<Buffer> data_;
    Session session_;
};

}  // namespace cugrade::test
