#include "tests/sim/scenario.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "tests/sim/random_choices.hpp"

namespace cugrade::sim::test {
namespace {

std::vector<Words> random_teams(RandomChoices& random, const Scenario& scenario, Team team) {
    const uint32_t warps_together = 1 + random.below(3);
    const uint32_t tile = random.pick({0U, 4U, 16U});  // 0 scatters the lanes.
    std::map<std::array<uint32_t, 3>, Words> members;
    for (uint32_t thread = 0; thread < scenario.thread_count(); ++thread) {
        const uint32_t block = thread / scenario.shape.threads;
        const uint32_t warp = thread % scenario.shape.threads / 32;
        const uint32_t part = tile == 0 ? random.below(3) : thread % scenario.shape.threads / tile;
        const std::array<std::array<uint32_t, 3>, 5> keys = {
            {{block, warp, part}, {block, warp}, {block, warp / warps_together}, {block}, {}}};
        members[keys.at(static_cast<size_t>(team))].push_back(thread);
    }
    std::vector<Words> teams;
    teams.reserve(members.size());
    for (auto& [key, threads] : members) teams.push_back(std::move(threads));
    return teams;
}

// Mostly the narrowest that holds the team together, since a wider one hides more.
Sync random_sync(RandomChoices& random, const Stage& stage) {
    using enum Sync;
    if (random.one_in(5)) return random.pick({AtomicFlags, VolatileFlags, ReleaseFlags});
    const auto wider = static_cast<Team>(random.below(stage.in_shared ? 4 : 5));
    switch (random.one_in(4) ? std::max(stage.team, wider) : stage.team) {
        case Team::Lanes: return random.pick({MaskedWarp, MaskedWarpApart});
        case Team::Warp: return FullWarp;
        case Team::Warps: return stage.team == Team::Warps ? NamedBarrier : Barrier;
        case Team::Block: return random.pick({Barrier, BarrierApart, CountingBarrier});
        default: return random.pick({LeaderFlags, Launch});
    }
}

enum class Pattern : uint8_t { InOrder, Rotated, Permuted, Broadcast, Clustered };

Words cells_in(RandomChoices& random, Pattern pattern, size_t count) {
    Words cells(count);
    std::iota(cells.begin(), cells.end(), 0);
    if (pattern == Pattern::Rotated) std::rotate(cells.begin(), cells.begin() + 1, cells.end());
    if (pattern == Pattern::Permuted) random.shuffle(cells);
    if (pattern == Pattern::Broadcast) cells.assign(count, random.below(std::min<size_t>(count, 4)));
    if (pattern == Pattern::Clustered)
        std::generate(cells.begin(), cells.end(), [&] { return random.below(count) / 4; });
    return cells;
}

Phase random_phase(RandomChoices& random, const Scenario& scenario, const Stage& stage, AccessType access) {
    Phase phase{access, access == AccessType::Add ? 4 : random.pick({1U, 2U, 4U, 4U, 4U, 4U, 8U, 16U}),
                random.pick({Control::Straight, Control::Guarded, Control::Loop}),
                std::vector<Words>(scenario.thread_count())};
    const auto pattern = static_cast<Pattern>(random.below(access == AccessType::Write ? 3 : 5));
    const uint32_t rarity = phase.control == Control::Straight ? 1 : random.pick({1U, 2U, 2U, 16U});
    uint32_t slice = 0;
    for (const Words& team : stage.teams) {
        if (stage.in_shared && team[0] % scenario.shape.threads == 0) slice = 0;
        const Words cells = cells_in(random, pattern, team.size() * kSliceBytesPerThread / phase.bytes);
        const size_t most =
            std::min(cells.size(), team.size() * (phase.control == Control::Loop ? kMostIterations : 1));
        for (size_t turn = 0; turn < most; ++turn) {
            if (random.one_in(rarity))
                phase.offsets[team[turn % team.size()]].push_back(slice + cells[turn] * phase.bytes);
        }
        slice += team.size() * kSliceBytesPerThread;
    }
    return phase;
}

Stage random_stage(RandomChoices& random, const Scenario& scenario) {
    Stage stage{static_cast<Team>(random.below(5))};
    stage.in_shared = stage.team != Team::Grid && random.one_in(2);
    stage.teams = random_teams(random, scenario, stage.team);
    // The team of a block's first thread comes first, and starts that block's shared memory.
    std::sort(stage.teams.begin(), stage.teams.end(), [](const Words& x, const Words& y) { return x[0] < y[0]; });
    for (uint32_t left = 2 + random.below(4); left > 0; --left) {
        const AccessType access =
            random.pick({AccessType::Read, AccessType::Read, AccessType::Write, AccessType::Write, AccessType::Add});
        stage.phases.push_back(random_phase(random, scenario, stage, access));
        if (left > 1) stage.phases.back().then = random_sync(random, stage);
    }
    return stage;
}

// Calls action(thread, place), where the blocks' shared arrays count as lying end to end.
template <class Action>
void for_each_access(const Scenario& scenario, const Stage& stage, const Phase& phase, Action action) {
    for (uint32_t thread = 0; thread < scenario.thread_count(); ++thread) {
        const uint32_t block_first = thread - thread % scenario.shape.threads;
        for (const uint32_t offset : phase.offsets[thread])
            action(thread, offset + (stage.in_shared ? block_first * kSliceBytesPerThread : 0));
    }
}

}  // namespace

Scenario random_scenario(uint64_t seed) {
    RandomChoices random(seed);
    Scenario scenario{{1 + random.below(3), random.pick({2U, 7U, 32U, 33U, 64U, 95U, 128U, 161U})}};
    for (uint32_t left = 1 + random.below(2); left > 0; --left)
        scenario.stages.push_back(random_stage(random, scenario));
    return scenario;
}

bool is_needed(const Scenario& scenario, SyncPoint point) {
    const Stage& stage = scenario.stages[point.stage];
    const Phase& before = stage.phases[point.phase];
    const Phase& after = stage.phases[point.phase + 1];
    if (before.access == after.access && before.access != AccessType::Write) return false;
    // Without the leader's fence, the barriers around it still hold each block together.
    const uint32_t ordered_within = before.then == Sync::LeaderFlags ? scenario.shape.threads : 1;
    constexpr uint32_t kNobody = ~0U;
    constexpr uint32_t kSeveral = ~1U;
    Words users(size_t{scenario.thread_count()} * kSliceBytesPerThread, kNobody);
    for_each_access(scenario, stage, before, [&](uint32_t thread, uint32_t place) {
        for (uint32_t& user : std::span(users).subspan(place, before.bytes))
            user = user == kNobody || user == thread / ordered_within ? thread / ordered_within : kSeveral;
    });
    bool conflicts = false;
    for_each_access(scenario, stage, after, [&](uint32_t thread, uint32_t place) {
        for (const uint32_t user : std::span(users).subspan(place, after.bytes))
            conflicts = conflicts || (user != kNobody && user != thread / ordered_within);
    });
    return conflicts;
}

Words expected_sums(const Scenario& scenario) {
    Words sums(scenario.thread_count());
    for (const Stage& stage : scenario.stages) {
        std::vector<uint8_t> memory(size_t{scenario.thread_count()} * kSliceBytesPerThread);
        for (size_t number = 0; number < stage.phases.size(); ++number) {
            const Phase& phase = stage.phases[number];
            const uint32_t size = std::min(phase.bytes, 4U);
            for_each_access(scenario, stage, phase, [&](uint32_t thread, uint32_t start) {
                for (uint32_t place = start; place < start + phase.bytes; place += size) {
                    uint32_t old = 0;
                    std::memcpy(&old, &memory[place], size);
                    const uint32_t fresh = written_word(thread, number) + (phase.access == AccessType::Add ? old : 0);
                    if (phase.access == AccessType::Read) {
                        sums[thread] += old;
                    } else {
                        std::memcpy(&memory[place], &fresh, size);
                    }
                }
            });
        }
    }
    return sums;
}

}  // namespace cugrade::sim::test
