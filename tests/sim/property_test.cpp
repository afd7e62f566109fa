// Set CUGRADE_SEEDS for a longer search than the suite's.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "tests/sim/random_choices.hpp"
#include "tests/sim/scenario.hpp"

namespace cugrade::sim::test {
namespace {

std::vector<SyncPoint> gaps_in(const Scenario& scenario) {
    std::vector<SyncPoint> gaps;
    for (size_t stage = 0; stage < scenario.stages.size(); ++stage) {
        for (size_t phase = 0; phase + 1 < scenario.stages[stage].phases.size(); ++phase)
            gaps.push_back({stage, phase});
    }
    return gaps;
}

bool has_error(const KernelResult& result, const std::string& summary) {
    return ("; " + result.found + ";").find("; " + summary + ";") != std::string::npos;
}

// Threads take one of a few locks, and add to the plain counter beside it.
struct Locking {
    explicit Locking(uint64_t seed) {
        RandomChoices random(seed);
        shape = {1 + random.below(3), random.pick({7U, 32U, 45U, 64U})};
        in_shared = random.one_in(2);
        locks = 1 + random.below(3);
        rounds = 1 + random.below(2);
        take = random.pick({"atom.cas.b32 %r2, [%rd0], 0, 1;", "atom.exch.b32 %r2, [%rd0], 1;"});
        give = random.pick({"atom.exch.b32 %r2, [%rd0], 0;", "st.volatile.u32 [%rd0], 0;"});
    }

    KernelResult run(bool fenced) const {
        PtxRunner runner(fmt::format(R"(.shared .align 4 .b8 guarded[24];
            KERNEL count {{
            {0}
            setp.lt.u32 %p0, %t, 6; mad.wide.u32 %rd0, %t, 4, %rd1; {1}
            bar.sync 0;
            rem.u32 %r0, %t, {2}; mad.wide.u32 %rd0, %r0, 8, %rd1; mov.u32 %r1, 0;
            take: {3}
            setp.ne.u32 %p0, %r2, 0; @%p0 bra take;
            {4}
            ld.u32 %r3, [%rd0+4]; // load
            add.u32 %r3, %r3, 1;
            st.u32 [%rd0+4], %r3; // store
            {5}
            {6}
            add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, {7}; @%p0 bra take;
            st.global.u32 [%mine], %r3; ret;
            }})",
                                     in_shared ? "cvta.shared.u64 %rd1, guarded;" : "mov.u64 %rd1, %a;",
                                     in_shared ? "@%p0 st.u32 [%rd0], 0;" : "", locks, take, fence(),
                                     fenced ? fence() : "", give, rounds));
        const Allocation& guarded = runner.upload("guarded", Words(6));
        const Allocation& out = runner.upload("out", Words(size_t{shape.blocks} * shape.threads));
        return runner.result_of(runner.launch("count", shape, {guarded.address, 0, out.address}), out);
    }

    const char* fence() const { return in_shared ? "membar.cta;" : "membar.gl;"; }
    uint32_t highest_count() const {
        return (shape.threads + locks - 1) / locks * rounds * (in_shared ? 1 : shape.blocks);
    }

    Shape shape;
    bool in_shared;
    uint32_t locks;
    uint32_t rounds;
    const char* take;
    const char* give;
};

}  // namespace

TEST_CASE("a kernel that is race-free by construction is never flagged, and computes what it should") {
    for (uint64_t seed = 0; seed < seed_count(); ++seed) {
        CAPTURE(seed);
        const Scenario scenario = random_scenario(seed);
        for (const Simulation order : {Simulation::Whole, Simulation::Backwards, Simulation::Interleaved}) {
            const KernelResult result = try_scenario(scenario, std::nullopt, order);
            CHECK(result.messages == "");
            CHECK(result.outcome.status == Status::Success);
            CHECK(result.out == expected_sums(scenario));
        }
    }
}

TEST_CASE("without one needed meeting it is always flagged, with both lines; without a spare one, never") {
    std::array<int, kSyncKinds> removed{};
    for (uint64_t seed = 0; seed < seed_count(); ++seed) {
        const Scenario scenario = random_scenario(seed);
        for (const SyncPoint point : gaps_in(scenario)) {
            const std::vector<Phase>& phases = scenario.stages[point.stage].phases;
            const auto sync = static_cast<size_t>(phases[point.phase].then.value());
            const std::string race = fmt::format("data-race at {} and {}", tag_of(point.stage, point.phase),
                                                 tag_of(point.stage, point.phase + 1));
            const KernelResult result = try_scenario(scenario, point);
            INFO("seed ", seed, ", sync ", sync, ": ", race, "\nfound: ", result.found);
            if (is_needed(scenario, point)) {
                CHECK(has_error(result, race));
                ++removed.at(sync);
            } else {
                CHECK(result.messages == "");
            }
        }
    }
    for (const int count : removed) CHECK(count > 0);
}

TEST_CASE("the same input gives the same findings and the same output") {
    for (uint64_t seed = 0; seed < seed_count() / 4; ++seed) {
        CAPTURE(seed);
        const Scenario scenario = random_scenario(seed);
        const KernelResult first = try_scenario(scenario, SyncPoint{});
        const PtxRunner moves_the_heap("");
        const KernelResult second = try_scenario(scenario, SyncPoint{});
        CHECK(first.found == second.found);
        CHECK(first.messages == second.messages);
        CHECK(first.out == second.out);
    }
}

TEST_CASE("a lock orders what it guards, but only with a fence before it is given back") {
    for (uint64_t seed = 0; seed < seed_count() / 8; ++seed) {
        CAPTURE(seed);
        const Locking locking(seed);
        const KernelResult fenced = locking.run(true);
        CHECK(fenced.messages == "");
        CHECK(*std::max_element(fenced.out.begin(), fenced.out.end()) == locking.highest_count());
        CHECK(has_error(locking.run(false), "data-race at load and store"));
    }
}

}  // namespace cugrade::sim::test
