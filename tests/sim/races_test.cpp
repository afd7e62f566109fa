// Single rules of the race checker, and the idioms of decode/idioms.hpp beside their wrong twins.
#include <doctest/doctest.h>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

constexpr const char* kRace = "data-race at one and two";

// The grid's first thread does one thing, and its last the other.
KernelResult pair_of(const std::string& first, const std::string& last, Shape shape = {2, 1}) {
    return try_kernel("setp.eq.u32 %p0, %i, 0; @%p0 bra one; setp.eq.u32 %p0, %i, " +
                          std::to_string(shape.blocks * shape.threads - 1) + "; @%p0 bra two; ret;\none: " + first +
                          " ret; // one\ntwo: " + last + " // two",
                      shape);
}

}  // namespace

TEST_CASE("a race is found whichever side runs first, and says why nothing orders it") {
    const std::pair<Shape, const char*> distances[] = {
        {{1, 2}, "lock step"}, {{1, 33}, "No barrier"}, {{2, 1}, "Blocks run in any order"}};
    for (const auto& [shape, hint] : distances) {
        for (const char* other :
             {"ld.global.u32 %r0, [%a+8];", "st.global.u32 [%a+8], 8;", "red.global.add.u32 [%a+8], 1;"}) {
            CHECK(pair_of(other, "st.global.u32 [%a+8], 9;", shape).found == kRace);
            const KernelResult result = pair_of("st.global.u32 [%a+8], 9;", other, shape);
            CHECK(result.found == kRace);
            CHECK((result.says(hint) && result.says("a[2]")));
        }
    }
}

TEST_CASE("neighbouring bytes do not race, but overlapping ones do") {
    CHECK(pair_of("st.global.u8 [%a+1], 1;", "st.global.u16 [%a+2], 2;").found == "");
    CHECK(pair_of("st.global.u8 [%a+3], 1;", "st.global.u16 [%a+2], 2;").found == kRace);
    CHECK(pair_of("st.global.v4.u32 [%a], {9, 9, 9, 9};", "ld.global.u8 %r0, [%a+16];").found == "");
    CHECK(pair_of("st.global.v4.u32 [%a], {9, 9, 9, 9};", "ld.global.u8 %r0, [%a+15];").found == kRace);
    const std::string load = "ld.global.u32 %r0, [%a];";
    CHECK(pair_of("st.global.u8 [%a+3], 1;", ".pragma \"used_bytes_mask 7\"; " + load).found == "");
    CHECK(pair_of("st.global.u8 [%a+2], 1;", ".pragma \"used_bytes_mask 7\"; " + load).found == kRace);
}

TEST_CASE("writes of the same value are a warning") {
    for (const Shape shape : {Shape{1, 2}, Shape{2, 1}}) {
        CHECK(try_kernel("st.global.u32 [%b], 7; // all", shape).found == "warning: data-race at all and all");
        CHECK(try_kernel("st.global.u32 [%b], %i; // all", shape).found == "data-race at all and all");
    }
    CHECK(pair_of("st.global.u32 [%a], 0;", "ld.global.u32 %r0, [%a];").found == kRace);
    CHECK(pair_of("red.global.add.u32 [%a], 0;", "st.global.u32 [%a], 0;").found == kRace);
}

TEST_CASE("a write races with any one of many readers") {
    for (const int reader : {0, 1, 31, 32, 63}) {
        const KernelResult result =
            try_kernel("ld.global.u32 %r0, [%a]; // one\nbar.warp.sync -1; setp.eq.u32 %p0, %t, " +
                           std::to_string(reader) + ";\n@%p0 st.global.u32 [%a], 1; // two",
                       {1, 64});
        CHECK(result.found == kRace);
    }
}

TEST_CASE("a warp sync orders only the lanes in its mask, and passes on what they know") {
    const auto chain = [](const std::string& first, const std::string& second) {
        return try_kernel("setp.eq.u32 %p0, %t, 0; setp.eq.u32 %p2, %t, 2;\n@%p0 st.global.u32 [%a], 1; // one\n" +
                              first + second + "\n@%p2 ld.global.u32 %r0, [%a]; // two",
                          {1, 3})
            .found;
    };
    const std::string low = "@!%p2 bar.warp.sync 3;";
    const std::string high = "@!%p0 bar.warp.sync 6;";
    CHECK(chain(low, high) == "");
    CHECK(chain(high, low) == kRace);
    CHECK(chain("shfl.sync.idx.b32 %r1, %t, 0, 31, 7;", "") == kRace);
}

TEST_CASE("a shuffle comes after the earlier reads of its lanes, in every tile of the warp") {
    const auto shuffled_with = [](const std::string& masks) {
        return try_kernel(
                   "mad.wide.u32 %rd0, %t, 4, %a; xor.b64 %rd1, %rd0, 4; setp.lt.u32 %p0, %t, 2;\n"
                   "ld.global.u32 %r0, [%rd1]; // one\n"
                   "shl.b32 %r2, 1, %t; selp.b32 %r1, " +
                       masks +
                       ", %p0; shfl.sync.idx.b32 %r0, %r0, %t, 31, %r1;\n"
                       "vote.sync.any.pred %p1, %p0, %r2;\n"
                       "st.global.u32 [%rd0], %r0; // two",
                   {1, 4})
            .found;
    };
    CHECK(shuffled_with("-1, -1") == "");
    CHECK(shuffled_with("0x3, 0xc") == "");
    CHECK(shuffled_with("0x3, %r2") == kRace);
}

TEST_CASE("a flag publishes what came before a fence that reaches the reader") {
    const std::string data = "st.global.u32 [%b], 5; ";
    const std::string hoist = " st.volatile.global.u32 [%a], 1; ";
    const std::string wait =
        "wait: ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p1, %r0, 0; @%p1 bra wait; "
        "membar.gl; ld.global.u32 %r1, [%b];";
    CHECK(pair_of(data + "membar.gl;" + hoist, wait).found == "");
    CHECK(pair_of(wait, data + "membar.gl;" + hoist).found == "");
    CHECK(pair_of(data + "membar.cta;" + hoist, wait, {1, 33}).found == "");
    CHECK(pair_of(data + "membar.cta;" + hoist, wait).found == kRace);
    CHECK(pair_of(data + hoist, wait).found == kRace);
    CHECK(pair_of("membar.gl;" + data + hoist, wait).found == kRace);
}

TEST_CASE("the block that draws the last ticket may read all the others' results, and reset the counter") {
    const auto last_block = [](const std::string& fence) {
        return try_kernel("mad.wide.u32 %rd0, %i, 4, %b; st.global.u32 [%rd0], 1; // one\n" + fence + R"(
            atom.global.add.u32 %r0, [%a], 1; setp.ne.u32 %p0, %r0, 3; @%p0 ret;
            ld.global.v2.u64 {%rd1, %rd2}, [%b]; // two
            st.global.u32 [%a], 0;)",
                          {4, 1})
            .found;
    };
    CHECK(last_block("membar.gl;") == "");
    CHECK(last_block("") == kRace);
}

TEST_CASE("an atomic behind calls, as -G makes it, draws a ticket only if the outermost caller uses the result") {
    const auto after_call = [](const std::string& use) {
        return try_kernel("{ .param .b32 z; call (z), outer; ld.param.b32 %r0, [z]; mov.b32 %r1, %r0; } // one\n" +
                              use + " @%p0 ret;\nst.global.u32 [count], 0; // two",
                          {4, 1},
                          ".global .u32 count; "
                          ".func (.param .b32 z) inner() { .reg .b32 v; atom.global.add.u32 v, [count], 1; "
                          "st.param.b32 [z], v; ret; } "
                          ".func (.param .b32 z) outer() { .reg .b32 v; { .param .b32 y; call (y), inner; ld.param.b32 "
                          "v, [y]; } "
                          "st.param.b32 [z], v; ret; }")
            .found;
    };
    CHECK(after_call("setp.ne.u32 %p0, %r1, 3;") == "");
    CHECK(after_call("setp.ne.u32 %p0, %i, 3;") == kRace);
}

TEST_CASE("a volatile load that only steers reads a flag, but one that fetches data races") {
    const std::string load = "ld.volatile.global.u32 %r0, [%a]; ";
    CHECK(pair_of("st.volatile.global.u32 [%a], 1;", load + "setp.eq.u32 %p1, %r0, 0; @%p1 ret;").found == "");
    CHECK(pair_of("st.volatile.global.u32 [%a], 1;", load + "st.global.u32 [%mine], %r0;").found == kRace);
}

TEST_CASE("a plain load may guess for atomicCAS or spare an atomicMax, but not an atomicAdd") {
    const auto after_load = [](const std::string& code) {
        return try_kernel("ld.global.u32 %r0, [%a]; // one\n" + code + " // two", {2, 3}).found;
    };
    CHECK(after_load("again: add.u32 %r1, %r0, 1; atom.global.cas.b32 %r2, [%a], %r0, %r1; "
                     "setp.ne.u32 %p0, %r2, %r0; mov.u32 %r0, %r2; @%p0 bra again;") == "");
    CHECK(after_load("setp.gt.u32 %p0, %i, %r0; @%p0 red.global.max.u32 [%a], %i;") == "");
    CHECK(after_load("setp.gt.u32 %p0, %i, %r0; @%p0 red.global.add.u32 [%a], 1;") == kRace);
    CHECK(after_load("red.global.max.u32 [%a], %i; st.global.u32 [%mine], %r0;") == kRace);
}

TEST_CASE("a speculated shared load counts only for the threads that keep its value") {
    const auto kept_by = [](const std::string& condition, const std::string& place) {
        return try_kernel(
                   "setp.eq.u32 %p0, %t, 0; mov.u32 %r2, s; mad.lo.u32 %r3, %t, 4, %r2;\n"
                   "@%p0 st.shared.u32 [s], 1; // one\nld.shared.u32 %r0, [" +
                       place + "]; // two\nselp.b32 %r1, " + condition + ", %p0; st.global.u32 [%mine], %r1;",
                   {1, 2}, ".shared .u32 s;")
            .found;
    };
    CHECK(kept_by("%r0, 0", "s") == "");
    CHECK(kept_by("0, %r0", "s") == kRace);
    CHECK(kept_by("%r0, 0", "%r3") == "");
    CHECK(kept_by("0, %r0", "%r3") == "out-of-bounds at two");
}

TEST_CASE("a race needs confirming if it has a read that nvcc may have added: of a variable, not through a pointer") {
    const auto is_doubted = [](const std::string& code) {
        const KernelResult result = try_kernel(code, {1, 2}, ".shared .u32 s; .global .u32 g;");
        REQUIRE(result.findings.size() == 1);
        return result.findings[0].needs_confirming;
    };
    CHECK(is_doubted("ld.shared.u32 %r0, [s]; st.shared.u32 [s], %t;"));
    CHECK(is_doubted("ld.global.u32 %r0, [g]; st.global.u32 [g], %t;"));
    CHECK(!is_doubted("st.global.u32 [g], %t;"));
    CHECK(!is_doubted("ld.global.u32 %r0, [%a]; st.global.u32 [%a], %t;"));
}

}  // namespace cugrade::sim::test
