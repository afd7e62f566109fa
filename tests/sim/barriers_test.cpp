#include <doctest/doctest.h>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

// Threads below `split` take the first path, and the rest the second.
KernelResult divided(int split, const std::string& first, const std::string& second, uint32_t threads = 64) {
    return try_kernel("setp.lt.u32 %p0, %t, " + std::to_string(split) + "; @!%p0 bra other;\n" + first +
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
                .found == "warning: barrier-divergence at first");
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
    CHECK(divided(4, "bar.warp.sync 0xf;", "bar.sync 0;").found == "warning: barrier-divergence at second");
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
    CHECK(divided(4, shuffle + "st.global.u32 [%mine], %r0;", "ret;", 5).found ==
          "barrier-divergence at first; uninitialized-read at first");
}

}  // namespace cugrade::sim::test
