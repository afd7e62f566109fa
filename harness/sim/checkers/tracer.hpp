// Writes down who touched what, for pictures. It finds nothing.
#pragma once

#include <map>
#include <set>

#include "harness/plan/trace.hpp"
#include "harness/sim/checkers/races.hpp"

namespace cugrade::sim {

class Tracer : public Checker {
public:
    explicit Tracer(const LaunchContext& context) : context_(context) {}

    void on_launch() override;
    void on_block(uint64_t block, uint32_t slot) override;
    void on_barrier(const BarrierEvent& event) override;
    void on_access(const Access& access) override;
    void on_invalid_access(const InvalidAccess& access) override;
    void on_release(const Region& region) override;
    void on_race(const Race& race);
    void report(Observations& observations) override;

private:
    struct RunningBlock {
        uint32_t barriers = 0;
        WriterId writer = kNoWriter;
    };

    // All that one call of solve gathers.
    struct Call {
        RunTrace trace;
        uint32_t launches = 0;
        size_t elements = 0;
        std::map<std::tuple<uint64_t, std::string, uint64_t>, uint32_t> buffers;  // By serial, name and size.
        std::map<const Region*, uint32_t> own_regions;
        std::map<uint32_t, std::set<int64_t>> written_outside;
        const Instruction* last_instruction = nullptr;
    };

    std::optional<uint32_t> buffer_number(const Buffer& buffer, const Instruction& instruction);
    // The request that these lanes belong to; null if it is left out.
    TracedRequest* request_for(const LaneGroup& who, const Instruction& instruction, AccessKind kind,
                               std::optional<uint32_t> buffer, bool is_invalid);
    void note_writer(const Access& access, TracedBuffer& buffer);
    void note_contents(const Region& region, uint32_t buffer);

    const LaunchContext& context_;
    Call call_;
    std::vector<RunningBlock> running_;  // By slot.
};

}  // namespace cugrade::sim
