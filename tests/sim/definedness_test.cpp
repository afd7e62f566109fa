// Junk may be loaded, moved and thrown away. It is a finding only where it comes to matter.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

constexpr const char* kJunkOutput = "uninitialized-read at load";

// %r0 is junk, %p0 true and %p1 false; %r1 goes to the output.
KernelResult with_junk(const std::string& code, Shape shape = {}, const std::string& declarations = "") {
    return try_kernel("ld.global.u32 %r0, [%b+12]; // load\nsetp.eq.u32 %p0, %t, %t; not.pred %p1, %p0;\n" + code +
                          " // use\nst.global.u32 [%mine], %r1;",
                      shape, declarations);
}

// Each pair differs in little, and only its second passes the junk on.
void check_pairs(std::initializer_list<std::pair<std::string, std::string>> pairs,
                 const std::string& declarations = "") {
    for (const auto& pair : pairs) {
        CHECK_MESSAGE(with_junk(pair.first, {}, declarations).found == "", pair.first);
        CHECK_MESSAGE(with_junk(pair.second, {}, declarations).found == kJunkOutput, pair.second);
    }
}

}  // namespace

TEST_CASE("junk is reported at its load, with where it went") {
    CHECK(with_junk("add.u32 %r1, %r0, 1;").messages ==
          "Thread 0 of block 0 read b[3], which nothing had written. That value ended up in out[0].\n");
    const KernelResult branch = with_junk("mov.u32 %r1, 0; setp.eq.u32 %p2, %r0, 0; @%p2 bra on; on:");
    CHECK(branch.found == "uninitialized-read at load and use");
    CHECK(branch.says("decided a branch"));
    const KernelResult address = with_junk("mad.wide.u32 %rd0, %r0, 4, %a; ld.global.u32 %r1, [%rd0];");
    CHECK(address.found == "uninitialized-read at load and use");
    CHECK(address.says("went into an address"));
}

TEST_CASE("a select passes on only what it chooses") {
    check_pairs({{"selp.b32 %r1, 7, %r0, %p0;", "selp.b32 %r1, 7, %r0, %p1;"},
                 {"selp.b32 %r1, %r0, 7, %p1;", "setp.eq.u32 %p2, %r0, 0; selp.b32 %r1, 1, 7, %p2;"},
                 {"mov.u32 %r1, %r0; @%p0 mov.u32 %r1, 7;", "mov.u32 %r1, %r0; @%p1 mov.u32 %r1, 7;"}});
}

TEST_CASE("a defined operand can decide a result") {
    const std::string junk = "setp.eq.u32 %p2, %r0, 0; ";
    const std::string keep = " selp.b32 %r1, 1, 0, %p3;";
    check_pairs({{"and.b32 %r1, %r0, 0;", "and.b32 %r1, %r0, 0x100;"},
                 {"or.b32 %r1, %r0, -1;", "or.b32 %r1, %r0, -2;"},
                 {"mul.lo.u32 %r1, %r0, 0;", "xor.b32 %r1, %r0, 0;"},
                 {junk + "and.pred %p3, %p2, %p1;" + keep, junk + "and.pred %p3, %p2, %p0;" + keep},
                 {junk + "or.pred %p3, %p2, %p0;" + keep, junk + "or.pred %p3, %p2, %p1;" + keep}});
}

TEST_CASE("parts of a word are followed separately") {
    const std::string low_byte = "st.global.u8 [%b], 5; ld.global.u32 %r2, [%b]; ";
    CHECK(try_kernel(low_byte + "and.b32 %r2, %r2, 0xff; st.global.u32 [%mine], %r2;").found == "");
    CHECK(try_kernel(low_byte + "and.b32 %r2, %r2, 0x1ff; st.global.u32 [%mine], %r2;").says("read b[0]"));
    const std::string packed = "mov.b64 %rd0, {%t, %r0}; ";
    const std::string bytes =
        "{ .reg .b8 x, y; cvt.u8.u32 x, %t; cvt.u8.u32 y, %r0; mov.b16 %h0, {x, y}; mov.b16 {y, x}, %h0; ";
    const std::string high_half = "shl.b32 %r2, %r0, 16; ";
    check_pairs({{packed + "cvt.u32.u64 %r1, %rd0;", packed + "mov.b64 {%r2, %r1}, %rd0;"},
                 {bytes + "cvt.u32.u8 %r1, y; }", bytes + "cvt.u32.u8 %r1, x; }"},
                 {high_half + "shl.b32 %r1, %r2, 16;", high_half + "shl.b32 %r1, %r2, 15;"},
                 {"prmt.b32 %r1, %t, %r0, 0x0123;", "prmt.b32 %r1, %t, %r0, 0x0124;"},
                 {high_half + "add.u32 %r2, %r2, 1; and.b32 %r1, %r2, 0xffff;",
                  "and.b32 %r2, %r0, 1; add.u32 %r2, %r2, 1; and.b32 %r1, %r2, 2;"}});
}

TEST_CASE("junk keeps its source through every kind of memory") {
    for (const std::string space : {"global", "shared", "local"}) {
        const std::string store =
            fmt::format("{{ .{0} .align 8 .b8 pair[8]; st.{0}.v2.u32 [pair], {{%t, %r0}}; ld.{0}", space);
        check_pairs({{store + ".u32 %r1, [pair]; }", store + ".u32 %r1, [pair+4]; }"}});
    }
    check_pairs({{"atom.global.add.u32 %r1, [%a], %r0;", "red.global.add.u32 [%a], %r0; ld.global.u32 %r1, [%a];"},
                 {"st.u32 [%a], %r0; atom.exch.b32 %r2, [%a], 1; ld.u32 %r1, [%a];",
                  "st.u32 [%a], %r0; atom.exch.b32 %r1, [%a], 1;"}});
}

TEST_CASE("junk keeps its source through a call") {
    const auto call = [](const std::string& first, const std::string& second) {
        return "{ .param .b32 x, y, z; st.param.b32 [x], " + first + "; st.param.b32 [y], " + second +
               "; call (z), first_of, (x, y); ld.param.b32 %r1, [z]; }";
    };
    check_pairs({{call("%t", "%r0"), call("%r0", "%t")}},
                ".func (.param .b32 z) first_of(.param .b32 x, .param .b32 y) "
                "{ .reg .b32 v; ld.param.b32 v, [x]; st.param.b32 [z], v; }");
}

TEST_CASE("a shuffle passes on only the lane that it reads") {
    const std::string second_is_junk = "setp.eq.u32 %p2, %t, 1; selp.b32 %r2, %r0, 7, %p2; ";
    CHECK(with_junk(second_is_junk + "shfl.sync.idx.b32 %r1, %r2, 0, 31, 3;", {1, 2}).found == "");
    CHECK(with_junk(second_is_junk + "shfl.sync.idx.b32 %r1, %r2, 1, 31, 3;", {1, 2}).found == kJunkOutput);
}

TEST_CASE("registers and shared memory start undefined in every block") {
    const std::string only_first = "setp.eq.u32 %p0, %block, 0; @%p0 ";
    const std::string output = " // use\nst.global.u32 [%mine], %r1;";
    const std::string variable = only_first + "mov.u32 %r0, 1;\nadd.u32 %r1, %r0, 1;" + output;
    const std::string shared = only_first + "st.shared.u32 [s], 1;\nld.shared.u32 %r1, [s];" + output;
    for (const std::string& code : {variable, shared}) {
        CHECK(try_kernel(code, {1, 1}, ".shared .u32 s;").found == "");
        const KernelResult result = try_kernel(code, {2, 1}, ".shared .u32 s;");
        CHECK(result.found == "uninitialized-read at use");
        CHECK(result.says("of block 1"));
    }
}

TEST_CASE("copies carry definedness, and fills give it") {
    PtxRunner runner("KERNEL spoil {\nld.global.u32 %r0, [%b]; // load\nst.global.u32 [%a], %r0;\n}");
    const Allocation& from = runner.allocate("from", 3);
    const Allocation& to = runner.upload("to", Words(3));
    runner.launch("spoil", {}, {from.address, from.address + 4, 0});
    const auto run = [&](const Work& work) { runner.device().run({&work, 1}); };
    run(FillCommand{{from.address + 8, 4}, 1, 4});
    run(CopyCommand{{to.address, 12}, {from.address, 12}, 12});
    CHECK(runner.device().inspect_output(to) == std::vector{false, true, false});
    CHECK(runner.result_of({}, to).found == kJunkOutput);

    std::array<std::byte, 4> word{};
    for (const uint64_t offset : {0, 4, 8}) {
        run(CopyCommand{.from = {to.address + offset, 4}, .width = 4, .download = word.data()});
        const Observations observations = runner.device().take_observations();
        CHECK(observations.findings.empty());
        CHECK(observations.escapes.size() == (offset == 0 ? 1 : 0));
    }
}

TEST_CASE("an integer divided by zero is a fault only if the result comes to matter") {
    const auto result_of = [](const std::string& division, const std::string& use) {
        return try_kernel("cvt.u64.u32 %rd1, %t; setp.ne.u32 %p0, %t, 0;\n" + division + " // divide\n" + use, {1, 2});
    };
    for (const char* division : {"div.s32 %r0, 6, %t;", "mov.b32 %r0, %t; rem.u32 %r0, 6, %r0;",
                                 "shl.b64 %rd1, %rd1, 32; div.u64 %rd0, 6, %rd1; cvt.u32.u64 %r0, %rd0;"}) {
        CHECK(result_of(division, "st.global.u32 [%mine], %r0;").found == "uninitialized-read at divide");
        CHECK(result_of(division, "st.global.u32 [%mine], %r0;").says("Thread 0 of block 0 divided an integer by 0"));
        CHECK(result_of(division, "@%p0 st.global.u32 [%mine], %r0;").found == "");
    }
    CHECK(result_of("cvt.rn.f32.u32 %f0, %t; div.rn.f32 %f0, %f0, %f0;", "st.global.f32 [%mine], %f0;").found == "");
}

TEST_CASE("a library's own kernel may branch on an unset variable, but not on unset memory") {
    const std::string no_line = ".loc 1 0 0 ";
    const std::string branch = "setp.eq.u32 %p0, %r0, 0; @%p0 ret;";
    CHECK(try_kernel(no_line + branch).findings.empty());
    CHECK(try_kernel(branch).findings.size() == 1);
    CHECK(try_kernel(no_line + "ld.global.u32 %r0, [%b]; " + branch).findings.size() == 1);
}

}  // namespace cugrade::sim::test
