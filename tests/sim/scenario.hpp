// Random programs that are free of races by construction, and what they must compute.
//
// A stage divides the grid into teams, each with its own slice of an array. In one phase all threads read, or all add
// atomically, or each writes places that no other does. Between two phases the team meets. The kernel looks up its
// addresses in a table, so any pattern is possible, and the test knows exactly which meetings are needed.
#pragma once

#include <optional>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {

enum class Team : uint8_t { Lanes, Warp, Warps, Block, Grid };
enum class AccessType : uint8_t { Read, Write, Add };
enum class Control : uint8_t { Straight, Guarded, Loop };

enum class Sync : uint8_t {
    MaskedWarp,
    MaskedWarpApart,  // Odd and even lanes arrive by different instructions.
    FullWarp,
    NamedBarrier,
    Barrier,
    BarrierApart,
    CountingBarrier,
    AtomicFlags,  // Each thread fences, counts itself in, and polls.
    VolatileFlags,
    ReleaseFlags,
    LeaderFlags,  // One thread does so for its block, between two barriers.
    Launch,
};
constexpr size_t kSyncKinds = static_cast<size_t>(Sync::Launch) + 1;

constexpr uint32_t kSliceBytesPerThread = 16;
constexpr uint32_t kMostIterations = 3;

struct Phase {
    AccessType access = AccessType::Read;
    uint32_t bytes = 4;
    Control control = Control::Straight;
    std::vector<Words> offsets;  // By thread of the grid, then by iteration.
    std::optional<Sync> then;    // All but a stage's last have one.
};

struct Stage {
    Team team = Team::Block;
    bool in_shared = false;
    std::vector<Words> teams;  // Their threads, in rising order.
    std::vector<Phase> phases;
};

struct Scenario {
    Shape shape;
    std::vector<Stage> stages;

    uint32_t thread_count() const { return shape.blocks * shape.threads; }
};

// The meeting after a phase. Of those by flags, leaving it out takes only the fence away.
struct SyncPoint {
    size_t stage = 0;
    size_t phase = 0;

    bool operator==(const SyncPoint&) const = default;
};

Scenario random_scenario(uint64_t seed);
bool is_needed(const Scenario& scenario, SyncPoint point);

// Every byte differs from what another phase of the stage writes.
inline uint32_t written_word(uint32_t thread, size_t phase) {
    return (thread * 0x9e3779b1 & 0xf0f0f0f0) | static_cast<uint32_t>(phase + 1) * 0x01010101;
}
// For each thread, the sum of all that it read.
Words expected_sums(const Scenario& scenario);

// scenario_kernel.cpp
std::string tag_of(size_t stage, size_t phase);
KernelResult try_scenario(const Scenario& scenario, std::optional<SyncPoint> left_out = std::nullopt,
                          Simulation order = Simulation::Whole);

}  // namespace cugrade::sim::test
