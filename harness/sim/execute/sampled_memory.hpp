// What a sample knows of global memory. A large buffer has no bytes behind it: an input's values are made when they are
// read, and whatever a kernel may have written is unknown, since most of its blocks did not run.
#pragma once

#include "harness/sim/execute/partial_memory.hpp"
#include "harness/sim/reach/ranges.hpp"

namespace cugrade::sim {

class SampledMemory {
public:
    explicit SampledMemory(Machine& machine) : machine_(machine) {}

    void begin_call() {
        relayed_bytes_ = 0;
        is_host_misled_ = false;
    }
    // The buffer's region, or null if it gets the usual one.
    std::unique_ptr<Region> attach(const Allocation& allocation);
    void detach(const Allocation& allocation) { buffers_.erase(allocation.address); }
    // Gives one of solve's buffers its first contents. True if host code may use them.
    bool set_argument(const Allocation& allocation, const Argument& argument, uint64_t key);

    // Marks bytes as unknown.
    void forget(reach::Range bytes);
    bool is_stored(reach::Range bytes) const;
    // Host code can read unknown bytes, so what it does next proves nothing.
    bool is_host_misled() const { return is_host_misled_; }

    // These return false if the simulator has to carry the work out as usual.
    bool stand_in_for(const CopyCommand& copy);
    bool stand_in_for(const FillCommand& fill);
    bool stand_in_for(const Transfer& transfer);

private:
    struct Known {
        const Allocation* allocation = nullptr;
        Mapping untouched_pages;  // Behind a large buffer's region.
        bool is_stored = true;    // Its region holds its bytes.
        bool is_open_to_host = false;
        std::optional<GeneratedInput> input;  // What it holds, if it is not stored.
        reach::RangeSet unknown;

        reach::Range bytes() const { return {allocation->address, allocation->address + allocation->bytes}; }
        bool knows(reach::Range part) const { return (is_stored || input) && !unknown.overlaps(part); }
    };

    Known& known_at(uint64_t address) { return std::prev(buffers_.upper_bound(address))->second; }
    bool overwrite(reach::Range bytes, bool is_solid);

    Machine& machine_;
    std::map<uint64_t, Known> buffers_;  // By address.
    uint64_t relayed_bytes_ = 0;
    OriginId origin_ = 0;
    bool is_host_misled_ = false;
};

// From the first row's start to the last row's end.
reach::Range span_of(Rows rows, uint64_t width, uint64_t height);

}  // namespace cugrade::sim
