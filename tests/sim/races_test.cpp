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

TEST_CASE("a plain look may spare an atomicAdd whose result decides, or stand in for the result of an atomicMin") {
    const auto found_in = [](const std::string& code) { return try_kernel(code, {2, 3}).found; };
    const std::string look = "ld.global.u32 %r0, [%a+16]; setp.gt.s32 %p0, %r0, 0; // one\n";
    const std::string take =
        "add.s64 %rd1, %a, 12; atom.global.add.u32 %r1, [%rd1+4], -1; st.global.u32 [%mine], %r1; // two\n";
    CHECK(found_in(look + "@!%p0 ret; " + take) == "");
    CHECK(found_in(look + "@!%p0 ret; " + take + "red.global.add.u32 [%a+16], 1;") == "");
    CHECK(found_in("again: " + take + look + "@%p0 bra again;") == "");
    CHECK(found_in(look + "@!%p0 ret; " + take + "st.global.u32 [%mine], %r0;") == kRace);
    CHECK(found_in(look + "@%p0 atom.global.min.u32 %r0, [%a+16], %i; st.global.u32 [%mine], %r0;") == "");
    CHECK(found_in(look + "@!%p0 ret; " + take + "st.global.u32 [%a+16], 7; // three").starts_with("data-race"));
}

TEST_CASE("an atomic with the scope of a block races only with other blocks") {
    const std::string narrow = "red.cta.global.add.u32 [%a], 1;";
    for (const char* other : {"red.cta.global.add.u32 [%a], 1;", "atom.global.exch.b32 %r0, [%a], 1;",
                              "ld.relaxed.gpu.global.u32 %r0, [%a];"}) {
        CHECK(pair_of(narrow, other, {1, 33}).found == "");
        CHECK(pair_of(other, narrow).found == kRace);
        CHECK(pair_of(narrow, other).says("scope of a block"));
    }
    CHECK(pair_of("st.relaxed.gpu.global.u32 [%a], 1;", "ld.acquire.cta.global.u32 %r0, [%a];").found == kRace);
    CHECK(pair_of("ld.relaxed.cta.global.u32 %r0, [%a];", "ld.relaxed.cta.global.u32 %r0, [%a];").found == "");
}

TEST_CASE("a volatile store races with a count, and with a different volatile store") {
    const std::string store = "st.volatile.global.u32 [%a], 1;";
    CHECK(pair_of(store, "red.global.add.u32 [%a], 1;").found == kRace);
    CHECK(pair_of("red.global.add.u32 [%a], 1;", store).found == kRace);
    CHECK(pair_of(store, "st.volatile.global.u32 [%a], 2;").found == std::string("warning: ") + kRace);
    CHECK(pair_of(store, store).found == "");
    CHECK(pair_of("wait: atom.global.add.u32 %r0, [%a], 0; setp.eq.u32 %p1, %r0, 0; @%p1 bra wait; "
                  "st.volatile.global.u32 [%a], 2;",
                  store)
              .found == "");
}

TEST_CASE("volatile data behind a flag needs a fence even if it only steers, but a second flag does not") {
    const std::string data = "st.volatile.global.u32 [%a+4], 5; ";
    const std::string set_flag = "st.volatile.global.u32 [%a], 1; ";
    const std::string wait = "wait: ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p1, %r0, 0; @%p1 bra wait; ";
    const std::string test = "ld.volatile.global.u32 %r1, [%a+4]; setp.eq.u32 %p2, %r1, 5; @%p2 ret; ";
    CHECK(pair_of(data + set_flag, wait + test).found == kRace);
    CHECK(pair_of(data + "membar.gl;" + set_flag, wait + test).found == "");
    CHECK(pair_of(data + set_flag, test + wait).found == "");
    CHECK(pair_of(data + set_flag, wait + test + "again: " + test + "@!%p2 bra again;").found == "");
}

TEST_CASE("atomic loads do not hide an atomic update from a plain read") {
    CHECK(try_kernel(R"(setp.eq.u32 %p0, %i, 0; setp.eq.u32 %p1, %i, 3;
        @%p0 red.global.add.u32 [%a], 1; // one
        ld.relaxed.gpu.global.u32 %r0, [%a];
        @%p1 ld.global.u32 %r1, [%a]; // two)",
                     {4, 1})
              .found == kRace);
}

TEST_CASE("a race is blamed on a fence only if a signal followed the access, and the other thread saw it") {
    const auto title_of = [](const std::string& first, const std::string& last, Shape shape = {2, 1}) {
        const KernelResult result = pair_of(first, last + "ld.global.u32 %r1, [%b];", shape);
        REQUIRE(result.found == kRace);
        return result.findings[0].title;
    };
    const std::string data = "st.global.u32 [%b], 5; ";
    const std::string set_flag = "atom.global.exch.b32 %r0, [%a], 1; ";
    const std::string wait = "wait: ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p1, %r0, 0; @%p1 bra wait; ";
    CHECK(title_of(data + set_flag, wait) == "missing __threadfence");
    CHECK(title_of(data + set_flag, wait, {1, 33}) == "missing __threadfence");
    CHECK(title_of("membar.gl;" + data + set_flag + "membar.gl;", wait) == "missing __threadfence");
    CHECK(title_of(data + "membar.cta;" + set_flag, wait) == "fence with too small a scope");
    CHECK(title_of(set_flag + data, wait) == "data race in global memory");
    CHECK(title_of(data + set_flag, "") == "data race in global memory");
}

TEST_CASE("the races between two barriers have one cause") {
    const KernelResult result = try_kernel(R"(
        st.shared.u32 [s], %t;
        st.shared.u32 [u], %t;
        bar.sync 0;
        st.shared.u32 [s], %t;)",
                                           {1, 2}, ".shared .u32 s; .shared .u32 u;");
    REQUIRE(result.findings.size() == 3);
    CHECK(result.findings[0].cause_key == result.findings[1].cause_key);
    CHECK(result.findings[0].cause_key != result.findings[2].cause_key);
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
