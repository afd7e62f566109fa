// Plays any text as a guest's script. Whatever it says, the worker must neither crash nor throw.
#include "tests/worker/scripted_link.hpp"
#include "tests/worker/simulated_session.hpp"

namespace cugrade::test {
namespace {

// Large allocations that are within the limits are merely slow.
class ModestLink : public ScriptedLink {
public:
    using ScriptedLink::ScriptedLink;

    bool receive(GuestMessage& message) override {
        const bool received = ScriptedLink::receive(message);
        uint64_t& bytes = message.request.words[1];
        if (message.request.call == protocol::Call::Allocate && bytes <= limits_for(TimeBudget::Endless).device_bytes)
            bytes %= 1 << 16;
        return received;
    }
};

void play(std::string_view script) {
    const bool on_host = script.find("Register") != std::string_view::npos;
    SimulatedSession simulated(std::make_unique<ModestLink>(script), on_host ? Residence::Pageable : Residence::Device);
    if (!script.starts_with("Ready")) {
        simulated.run_to_end();
        return;
    }
    do {
        simulated.call_solve();
    } while (simulated.session().is_usable());
}

}  // namespace
}  // namespace cugrade::test

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    cugrade::test::play({reinterpret_cast<const char*>(data), size});
    return 0;
}
