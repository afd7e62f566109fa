// Which lanes run together, and that every thread gets its turn.
#include <doctest/doctest.h>

#include <algorithm>

#include "harness/sim/decode/flow.hpp"
#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

constexpr const char* kStoreActiveLanes = "activemask.b32 %r9; st.global.u32 [%mine], %r9;";

// Each block has no successor or two. Its first instruction's `index` keeps its number.
std::vector<BasicBlock> ordered_graph(const std::vector<Words>& successors) {
    std::vector<BasicBlock> blocks;
    for (const Words& next : successors) {
        Instruction last{.op = next.empty() ? Op::Exit : Op::Branch};
        last.index = blocks.size();
        last.taken.pc = next.empty() ? 0 : next[0];
        last.otherwise.pc = next.empty() ? 0 : next[1];
        blocks.push_back({{last}});
    }
    return order_blocks(blocks);
}

Words numbers_of(const std::vector<BasicBlock>& blocks) {
    Words numbers;
    for (const BasicBlock& block : blocks) numbers.push_back(block.instructions[0].index);
    return numbers;
}

Words sorted(Words words) {
    std::sort(words.begin(), words.end());
    return words;
}

}  // namespace

TEST_CASE("blocks are ordered by flow, with loops whole and dead blocks dropped") {
    CHECK(numbers_of(ordered_graph({{3, 1}, {}, {1, 1}, {1, 1}})) == Words{0, 3, 1});
    const std::vector<BasicBlock> nested = ordered_graph({{2, 2}, {}, {1, 4}, {2, 2}, {4, 3}});
    REQUIRE(numbers_of(nested) == Words{0, 2, 4, 3, 1});
    CHECK((nested[1].loop_first == 1 && nested[1].loop_end == 4));
    CHECK((nested[2].loop_first == 2 && nested[2].loop_end == 3));
    CHECK(nested[4].loop_end == 0);
    CHECK(numbers_of(ordered_graph({{2, 3}, {}, {3, 1}, {2, 1}})).back() == 1);  // A loop with two ways in.
}

TEST_CASE("lanes meet again after a branch, a loop or a call") {
    const std::string store = kStoreActiveLanes;
    const Words together(32, ~0U);
    SUBCASE("a rare path that lies at the end") {
        CHECK(try_kernel("setp.eq.u32 %p0, %t, 5; @%p0 bra rare; joined: " + store + " ret; rare: bra joined;", {1, 32})
                  .out == together);
    }
    SUBCASE("a loop whose way out lies before it") {
        CHECK(try_kernel("mov.u32 %r0, 0; bra loop; after: " + store + R"( ret;
            loop: setp.ge.u32 %p0, %r0, %t; @%p0 bra after; add.u32 %r0, %r0, 1; bra loop;)",
                         {1, 32})
                  .out == together);
    }
    SUBCASE("each turn of a loop, though some lanes skip the rest of the one before") {
        CHECK(try_kernel("mov.u32 %r0, 0; loop: " + store + R"(
            add.u32 %r0, %r0, 1; setp.eq.u32 %p0, %r0, 3; @%p0 ret;
            setp.lt.u32 %p0, %t, 7; @%p0 bra loop; mov.u32 %r1, 0; bra loop;)",
                         {1, 32})
                  .out == together);
    }
    SUBCASE("a call that only some make") {
        CHECK(
            try_kernel("setp.lt.u32 %p0, %t, 3; @%p0 call helper; " + store, {1, 32}, ".func helper() { ret; }").out ==
            together);
    }
    SUBCASE("but not within the branch") {
        CHECK(try_kernel("setp.lt.u32 %p0, %t, 1; @%p0 bra few; " + store + " ret; few: " + store, {1, 3}).out ==
              Words{1, 6, 6});
    }
}

TEST_CASE("the lanes of one warp take turns at a lock") {
    const KernelResult result = try_kernel(R"(
        spin: atom.global.cas.b32 %r0, [%a], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra spin;
        membar.gl; ld.global.u32 %r1, [%a+4]; st.global.u32 [%mine], %r1; add.u32 %r1, %r1, 1;
        st.global.u32 [%a+4], %r1; membar.gl; atom.global.exch.b32 %r0, [%a], 0;)",
                                           {1, 5});
    CHECK(result.found == "");
    CHECK(sorted(result.out) == Words{1, 2, 3, 4, 5});
}

TEST_CASE("a thread may wait for a later lane, warp or block") {
    for (const Shape shape : {Shape{1, 6}, Shape{1, 70}, Shape{9, 1}}) {
        const KernelResult result = try_kernel(R"(
            mov.u32 %r0, %nctaid.x; mov.u32 %r1, %ntid.x; mad.lo.u32 %r0, %r0, %r1, -1; sub.u32 %r0, %r0, %i;
            wait: ld.volatile.global.u32 %r1, [%a]; setp.ne.u32 %p0, %r1, %r0; @%p0 bra wait;
            atom.global.add.u32 %r2, [%a], 1; st.global.u32 [%mine], %r2;)",
                                               shape);
        Words backwards;
        for (uint32_t turn = shape.blocks * shape.threads; turn > 0; --turn) backwards.push_back(turn - 1);
        CHECK(result.found == "");
        CHECK(result.out == backwards);
    }
}

TEST_CASE("the budget of steps ends an endless kernel, at the same point each time") {
    const char* endless = "mov.u32 %r0, 0;\nloop: add.u32 %r0, %r0, 1; st.global.u32 [%mine], %r0; bra loop; // loop";
    const KernelResult result = try_kernel(endless, {1, 32});
    CHECK(result.found == "timeout at loop");
    CHECK(result.outcome.gave_up);
    CHECK(result.out == try_kernel(endless, {1, 32}).out);
}

TEST_CASE("a trap, a wild call and endless recursion are crashes") {
    CHECK(try_kernel("trap; // here").found == "crash at here");
    CHECK(try_kernel("call %a; // here").says("not a device function's"));
    CHECK(try_kernel("call again;", {}, ".func again() { call again; }").says("overflowed its stack"));
}

}  // namespace cugrade::sim::test
