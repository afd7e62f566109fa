// The other orders in which blocks and warps can run.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

// `a` has a zero for each thread, and one more.
KernelResult in_order(Simulation order, const std::string& body, Shape shape) {
    PtxRunner runner("KERNEL kernel {\n" + body + "\nret;\n}\n", order);
    runner.device().begin_call(TimeBudget::Normal);
    const Allocation& a = runner.upload("a", Words(size_t{shape.blocks} * shape.threads + 1));
    const Allocation& out = runner.upload("out", Words(size_t{shape.blocks} * shape.threads));
    return runner.result_of(runner.launch("kernel", shape, {a.address, 0, out.address}), out);
}

Words counting_to(size_t count) {
    Words words(count);
    std::iota(words.begin(), words.end(), 0);
    return words;
}

constexpr const char* kTakeTicket = "atom.global.add.u32 %r0, [%a], 1; st.global.u32 [%mine], %r0;";

}  // namespace

TEST_CASE("each order runs every block once, and is the same from run to run") {
    CHECK(in_order(Simulation::Whole, kTakeTicket, {4, 1}).out == Words{0, 1, 2, 3});
    CHECK(in_order(Simulation::Backwards, kTakeTicket, {4, 1}).out == Words{3, 2, 1, 0});
    CHECK(in_order(Simulation::Backwards, kTakeTicket, {1, 64}).out[0] == 32);
    for (const uint32_t blocks : {12U, 31U, 64U}) {
        Words tickets = in_order(Simulation::Interleaved, kTakeTicket, {blocks, 1}).out;
        CHECK(tickets == in_order(Simulation::Interleaved, kTakeTicket, {blocks, 1}).out);
        CHECK(tickets != counting_to(blocks));
        std::sort(tickets.begin(), tickets.end());
        CHECK(tickets == counting_to(blocks));
    }
}

TEST_CASE("only interleaved blocks come between two atomics of one thread") {
    const auto comes_between = [](Simulation order) {
        const char* const twice = R"(atom.global.add.u32 %r0, [%a], 1; atom.global.add.u32 %r1, [%a], 1;
            sub.u32 %r1, %r1, %r0; st.global.u32 [%mine], %r1;)";
        return in_order(order, twice, {8, 1}).out != Words(8, 1);
    };
    CHECK(!comes_between(Simulation::Whole));
    CHECK(!comes_between(Simulation::Backwards));
    CHECK(comes_between(Simulation::Interleaved));
}

TEST_CASE("interleaved, some block is still between its first two atomics when the last ticket's block ends") {
    for (uint32_t blocks = 2; blocks < 40; ++blocks) {
        const KernelResult result = in_order(Simulation::Interleaved, R"(
            atom.global.add.u32 %r0, [%a], 1; atom.global.add.u32 %r1, [%a+4], 1; mad.wide.u32 %rd0, %r0, 4, %out;
            st.global.u32 [%rd0], %r1;)",
                                             {blocks, 1});
        CHECK(result.out.back() < blocks - 1);
    }
}

TEST_CASE("blocks that wait for the one before them finish in every order, even if the grid is not resident") {
    constexpr uint32_t kBlocks = 1500;
    for (const Simulation order : {Simulation::Backwards, Simulation::Interleaved}) {
        const KernelResult result = in_order(order, R"(
            mad.wide.u32 %rd0, %block, 4, %a;
            wait: ld.volatile.global.u32 %r0, [%rd0]; setp.ne.u32 %p0, %r0, %block; @%p0 bra wait;
            add.u32 %r1, %r0, 1; st.volatile.global.u32 [%rd0+4], %r1; st.global.u32 [%mine], %r0;)",
                                             {kBlocks, 1});
        CHECK(result.messages == "");
        CHECK(result.out == counting_to(kBlocks));
    }
}

TEST_CASE("a lock, and a barrier for the whole grid, work in every order") {
    for (const Simulation order : {Simulation::Backwards, Simulation::Interleaved}) {
        const KernelResult result = in_order(order, R"(
            take: atom.global.cas.b32 %r0, [%a], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra take;
            ld.global.u32 %r1, [%a+4]; add.u32 %r1, %r1, 1; st.global.u32 [%a+4], %r1;
            membar.gl; st.volatile.global.u32 [%a], 0;
            bar.sync 0; red.global.add.u32 [%a+8], 1;
            wait: ld.volatile.global.u32 %r0, [%a+8]; setp.ne.u32 %p0, %r0, 660; @%p0 bra wait;
            ld.global.u32 %r1, [%a+4]; st.global.u32 [%mine], %r1;)",
                                             {20, 33});
        CHECK(result.messages == "");
        CHECK(result.out == Words(660, 660));
    }
}

}  // namespace cugrade::sim::test
