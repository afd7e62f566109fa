#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

// Threads below `split` take the first path, and the rest the second.
KernelResult divided(int split, const std::string& first, const std::string& second, uint32_t threads = 64) {
    return try_kernel("setp.lt.u32 %p0, %t, " + std::to_string(split) + "; @!%p0 bra other; // if\n" + first +
                          " ret; // first\nother: " + second + " // second",
                      {1, threads}, ".shared .u32 s;");
}

}  // namespace

TEST_CASE("threads at different __syncthreads are an error, within a warp or across warps") {
    for (const int split : {5, 32}) {
        CHECK(divided(split, "bar.sync 0;", "bar.sync 0;").found == "barrier-divergence at first and second");
        CHECK(divided(split, "barrier.sync 0;", "barrier.sync 0;").found == "");
    }
}

TEST_CASE("threads that wait for each other for ever are reported, not waited for") {
    const KernelResult result = divided(32, "barrier.sync 1;", "barrier.sync 2;");
    CHECK(result.found == "barrier-divergence at first and second");
    CHECK(result.outcome.gave_up);
}

TEST_CASE("returning before a barrier is a warning, and counts as arriving") {
    for (const int split : {5, 32}) {
        CHECK(
            divided(split, "bar.sync 0; ld.shared.u32 %r0, [s];", "setp.eq.u32 %p1, %t, 63; @%p1 st.shared.u32 [s], 1;")
                .found == "warning: barrier-divergence at first and if");
    }
}

TEST_CASE("a barrier with a count of threads concerns only those who come") {
    const std::string write = "setp.eq.u32 %p1, %t, 32; @%p1 st.shared.u32 [s], 1; ";
    const std::string read = " ld.shared.u32 %r0, [s];";
    CHECK(divided(32, "bar.sync 1, 64;" + read, write + "bar.sync 1, 64;").found == "");
    CHECK(divided(32, "bar.sync 1, 64;" + read, write + "bar.arrive 1, 64;").found == "");
    CHECK(divided(32, "bar.arrive 1, 64;" + read, write + "bar.sync 1, 64;").found == "data-race at first and second");
    CHECK(divided(32, "bar.sync 1, 32;", "ret;").found == "");
    CHECK(divided(32, "bar.sync 1, 32;" + read, write).found == "data-race at first and second");
}

TEST_CASE("a barrier can count and vote") {
    const auto result_of = [](const std::string& code) {
        return try_kernel("setp.lt.u32 %p0, %t, 37; " + code + " st.global.u32 [%mine], %r0;", {1, 70}).out;
    };
    CHECK(result_of("bar.red.popc.u32 %r0, 0, !%p0;") == Words(70, 33));
    CHECK(result_of("bar.red.and.pred %p1, 0, %p0; selp.b32 %r0, 1, 2, %p1;") == Words(70, 2));
    CHECK(result_of("bar.red.or.pred %p1, 0, %p0; selp.b32 %r0, 1, 2, %p1;") == Words(70, 1));
}

TEST_CASE("a mask must name the lane itself, and only lanes that come or have exited") {
    CHECK(divided(4, "bar.warp.sync 0xf;", "bar.sync 0;").found == "warning: barrier-divergence at if and second");
    CHECK(divided(4, "bar.warp.sync -1;", "ret;").found == "");
    CHECK(divided(4, "bar.warp.sync -1;", "bar.warp.sync -1;").found == "");
    CHECK(divided(5, "bar.warp.sync 0xf;", "ret;").says("its lane, 4, is not in the mask 0x0000000f"));
    const KernelResult stuck = divided(4, "bar.warp.sync 0x1f;", "bar.sync 0;");
    CHECK(stuck.found == "barrier-divergence at first and second");
    CHECK(stuck.says("The mask 0x0000001f names a lane that never arrives"));
}

TEST_CASE("a shuffle from an absent lane is a fault only if its value is used") {
    const std::string shuffle = "shfl.sync.down.b32 %r0, %t, 1, 31, 0xf; ";
    const KernelResult guarded =
        divided(4, shuffle + "setp.lt.u32 %p1, %t, 3; @%p1 st.global.u32 [%mine], %r0;", "ret;", 5);
    CHECK(guarded.found == "");
    CHECK(guarded.out == Words{1, 2, 3, 0, 0});
    CHECK(divided(4, shuffle + "st.global.u32 [%mine], %r0;", "ret;", 5).found == "barrier-divergence at first");
}

TEST_CASE("the 0 from an absent lane is a warning in a sum, and an error in anything that it can change") {
    const auto result_of = [](const std::string& code, const char* mask = "0xf") {
        return try_kernel(fmt::format("add.u32 %r1, %t, 3; shfl.sync.down.b32 %r0, %r1, 1, 31, {}; // shuffle\n{} "
                                      "st.global.u32 [%mine], %r2;",
                                      mask, code),
                          {1, 4});
    };
    for (const char* harmless :
         {"add.s32 %r2, %r1, %r0;", "or.b32 %r2, %r0, %r1;", "max.u32 %r2, %r0, %r1;",
          "mov.b32 %r3, %r0; mad.lo.u32 %r2, %r1, 1, %r3;",
          "xor.b32 %r3, %r1, %r0; setp.eq.u32 %p0, %r3, 6; mov.b32 %r2, 0; @%p0 mov.b32 %r2, 6;"}) {
        const KernelResult result = result_of(harmless);
        CHECK_MESSAGE(result.found == "warning: barrier-divergence at shuffle", std::string(harmless));
        CHECK(result.out[3] == 6);
    }
    for (const char* harmful : {"max.s32 %r2, %r1, %r0;", "min.u32 %r2, %r1, %r0;", "mul.lo.u32 %r2, %r1, %r0;",
                                "min.u32 %r3, %r1, %r0; add.u32 %r2, %r1, %r3;"})
        CHECK_MESSAGE(result_of(harmful).found == "barrier-divergence at shuffle", std::string(harmful));
    // A sum that is thrown away gets no warning, and one that is kept does not hide an unset value.
    CHECK(result_of("add.u32 %r3, %r1, %r0; setp.lt.u32 %p0, %t, 3; selp.b32 %r2, %r3, 0, %p0;").found == "");
    CHECK(result_of("add.u32 %r3, %r1, %r0;\nld.global.u32 %r4, [%b]; // unset\n"
                    "setp.eq.u32 %p0, %t, 3; selp.b32 %r4, %r4, 0, %p0; add.u32 %r2, %r3, %r4;")
              .found == "uninitialized-read at unset");
    // A lane that is left out of its own mask is one finding.
    CHECK(result_of("max.s32 %r2, %r1, %r0;", "0x7").found == "barrier-divergence at shuffle");
}

TEST_CASE("a lane that runs the shuffle with another mask gives its value, so a sum is wrong too") {
    CHECK(try_kernel("setp.lt.u32 %p0, %t, 16; selp.b32 %r1, 0xffff, 0xffff0000, %p0;\n"
                     "shfl.sync.down.b32 %r0, %t, 16, 31, %r1; // shuffle\n"
                     "add.u32 %r0, %r0, %t; st.global.u32 [%mine], %r0;",
                     {1, 32})
              .found == "barrier-divergence at shuffle");
}

TEST_CASE("an unset element of shared memory is blamed on a return only if those threads could have written it") {
    const auto result_of = [](const std::string& before, const std::string& after, int offset) {
        return try_kernel(fmt::format("mov.u32 %r1, tile; mad.lo.u32 %r1, %t, 4, %r1; setp.ge.u32 %p0, %t, 20; {}\n"
                                      "@%p0 ret; // return\n{} bar.sync 0; // barrier\n"
                                      "ld.shared.u32 %r0, [tile+{}]; // load\nst.global.u32 [%mine], %r0;",
                                      before, after, offset),
                          {1, 64}, ".shared .u32 tile[66];")
            .found;
    };
    const std::string store = "st.shared.u32 [%r1+4], 1;";
    const std::string warning = "warning: barrier-divergence at barrier and return";
    CHECK(result_of("", store, 4) == warning);
    CHECK(result_of("", store, 100) == "uninitialized-read at return and load; " + warning);
    CHECK(result_of("", store, 0) == "uninitialized-read at load; " + warning);
    CHECK(result_of("", "", 100) == "uninitialized-read at load; " + warning);
    CHECK(result_of(store, "", 260) == "uninitialized-read at load; " + warning);
}

}  // namespace cugrade::sim::test
