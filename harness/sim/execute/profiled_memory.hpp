// Global memory for an estimate. Every load gives a plausible value, since a block has to run to its end to be timed.
//
// Small buffers are real, and start as zeros. A large input gives its own values, whatever was stored there. Any other
// large buffer repeats the first values that were stored in it.
#pragma once

#include "harness/runtime/device/contents.hpp"
#include "harness/sim/execute/partial_memory.hpp"

namespace cugrade::sim {

class ProfiledMemory : public PartialMemory {
public:
    explicit ProfiledMemory(Machine& machine) : machine_(machine) {}

    // These two give one of solve's buffers its first contents.
    void set_argument(const Allocation& allocation, const Argument& argument, uint64_t key);
    void set_contents(const Allocation& allocation, Bytes contents);

    std::unique_ptr<Region> attach(const Allocation& allocation) override;
    void detach(const Allocation& allocation) override { buffers_.erase(&allocation); }
    bool stand_in_for(const CopyCommand& copy) override;
    bool stand_in_for(const FillCommand& fill) override;
    bool stand_in_for(const Transfer& transfer) override;

private:
    struct Contents {
        Mapping pages;  // Behind its region. Those of a large buffer stay untouched.
        bool is_large = false;
        std::optional<GeneratedInput> input;
        Bytes repeated;
    };

    Contents* large_contents(const Allocation* allocation);
    void read(const Allocation& allocation, uint64_t offset, std::span<std::byte> bytes);
    static void keep_example(Contents& contents, std::span<const std::byte> bytes);

    Machine& machine_;
    std::unordered_map<const Allocation*, Contents> buffers_;
};

// Of a simulator that was made for Simulation::Profiled.
ProfiledMemory& profiled_memory_of(Device& simulator);

}  // namespace cugrade::sim
