// The stores with a pattern that blocks on another core have put off. See block_log.hpp.
#pragma once

#include "harness/sim/execute/machine.hpp"

namespace cugrade::sim {

class StoreLog {
public:
    void add(const Context& context, const Access& store);
    uint64_t bytes() const { return std::span(stores_).size_bytes() + std::span(words_).size_bytes(); }
    void clear();

    // Carries out the next store. Returns the lanes that changed nothing.
    LaneMask replay_next();

    // These two carry out all stores. The first changes only the data, so it may run beside that of other logs.
    void write_data();
    void note_writes();

private:
    struct Store {
        const Instruction* instruction;
        const AccessPattern* pattern;
        uint64_t start;
        size_t target;
    };

    struct Target {
        Region* region;
        bool has_changed = false;
        std::vector<std::pair<uint64_t, uint64_t>> runs;  // Starts and ends, if some of the region was undefined.
    };

    LaneMask write(const Store& store);

    std::vector<Store> stores_;
    std::vector<PerLane<uint32_t>> words_;  // Of each store in turn.
    std::vector<Target> targets_;
    size_t stores_done_ = 0;
    size_t words_done_ = 0;
};

}  // namespace cugrade::sim
