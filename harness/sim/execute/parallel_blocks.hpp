// Spreads the blocks of a long launch over several cores, with the same result as on one.
//
// Each core runs a stretch of blocks ahead of their turn, on a Machine of its own that changes no global memory. Then
// the stretches take effect in order (see block_log.hpp). A stretch that gave up, or that loaded what an earlier block
// was about to store, is thrown away, and its blocks run in the ordinary way. So every finding is made in the ordinary
// order.
#pragma once

#include <chrono>

#include "harness/base/thread_team.hpp"
#include "harness/sim/execute/block_log.hpp"

namespace cugrade::sim {

class ParallelBlocks {
public:
    explicit ParallelBlocks(Grid& grid);
    ParallelBlocks(const ParallelBlocks&) = delete;
    ParallelBlocks& operator=(const ParallelBlocks&) = delete;
    ~ParallelBlocks();

    // All blocks before `first` have ended, and `idle` is free to use. Returns how many more it has run, perhaps none.
    // It stops before block `limit`.
    uint64_t run_from(uint64_t first, uint64_t limit, Block& idle);

private:
    using Clock = std::chrono::steady_clock;  // It decides only where blocks run.
    using Seconds = std::chrono::duration<double>;
    struct Stretch;

    uint64_t stretch_length(uint64_t first, uint64_t left) const;
    bool is_complete(const Stretch& stretch) const;
    void take_counts(Stretch& stretch);
    size_t keep_independent(size_t count);
    size_t replay(size_t count, Block& idle);
    void measure_one_core(Clock::time_point now);

    Grid& grid_;
    const int64_t steps_at_start_;
    // In a wave, each core runs one stretch.
    uint32_t waves_ = 0;
    Clock::time_point end_of_wave_ = Clock::now();
    int64_t steps_after_wave_ = steps_at_start_;
    Seconds step_time_alone_{1};
    std::vector<std::unique_ptr<Stretch>> stretches_;
    // The checkers of the replay keep pointers to the patterns of a stretch until the launch ends.
    std::vector<AccessPatterns> retired_patterns_;
    // Until a stretch shows otherwise. A footprint needs the replay.
    bool are_blocks_independent_ = grid_.launch.footprint == nullptr;
    std::optional<ThreadTeam> team_;
    StoredWords stored_;
    uint64_t log_bytes_per_block_ = 0;
    uint64_t next_try_ = 0;  // A block's number.
    uint32_t failures_ = 0;  // In a row.
};

}  // namespace cugrade::sim
