#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

constexpr const char* kArrays = R"(
    .global .align 16 .u32 before[4], table[4], after[4];
    .const .align 16 .u32 weights[4];
    .shared .align 16 .u32 tile[4], other[4];
    .shared .align 16 .u32 three[3];
    .extern .shared .align 16 .b8 dynamic[];
    .extern .func (.param .b64 pointer) malloc(.param .b64 bytes);
    .extern .func free(.param .b64 pointer);)";

KernelResult with_arrays(const std::string& code, uint32_t threads = 1) {
    return try_kernel("{ .local .align 16 .u32 own[4]; " + code + " } // here", {1, threads, 16}, kArrays);
}

}  // namespace

TEST_CASE("in every space the first and last elements can be reached, and their neighbours cannot") {
    struct Array {
        const char* space;
        const char* name;
        const char* past_the_end;
    };
    for (const Array& array : {Array{"global", "table", "table[4], but table has 4 elements"},
                               Array{"const", "weights", "weights[4], but weights has 4 elements"},
                               Array{"shared", "tile", "tile[4], but tile has 4 elements"},
                               Array{"shared", "dynamic", "dynamic[4], but dynamic has 4 elements"},
                               Array{"local", "own", "byte 16 of its local arrays"}}) {
        for (const char* form : {"ld.{0}.u32 %r0, [{1}+{2}];", "cvta.{0}.u64 %rd0, {1}; ld.u32 %r0, [%rd0+{2}];"}) {
            const auto read_at = [&](int offset) {
                return with_arrays(fmt::format(fmt::runtime(form), array.space, array.name, offset));
            };
            INFO(std::string(array.name), ": ", std::string(form));
            CHECK(read_at(0).found == "");
            CHECK(read_at(12).found == "");
            CHECK(read_at(-4).found == "out-of-bounds at here");
            CHECK(read_at(16).says(array.past_the_end));
        }
    }
    CHECK(with_arrays("mov.u64 %rd0, third; ld.param.u64 %rd1, [%rd0];").found == "");
    CHECK(with_arrays("mov.u64 %rd0, third; ld.param.u64 %rd1, [%rd0+8];").says("byte 24 of the kernel's arguments"));
}

TEST_CASE("an overrun names the first thread and counts the rest, and the others' work is done") {
    const KernelResult result = try_kernel(
        "mad.wide.u32 %rd0, %i, 4, %a; ld.global.u32 %r0, [%rd0]; // load\nst.global.u32 [%mine], %r0;", {3, 50});
    CHECK(result.found == "out-of-bounds at load");
    CHECK(result.messages == "Thread 14 of block 1 read a[64], but a has 64 elements. 85 more threads did the same.\n");
    CHECK(result.out[63] == 63);
    CHECK(result.outcome.status == Status::Success);
}

TEST_CASE("one stray lane is seen wherever it is in the warp") {
    for (int lane = 0; lane < 32; ++lane) {
        const KernelResult result = try_kernel(fmt::format("setp.eq.u32 %p0, %t, {}; selp.b32 %r0, -1, %t, %p0; "
                                                           "mad.wide.s32 %rd0, %r0, 4, %b; st.global.u32 [%rd0], 1;",
                                                           lane),
                                               {1, 32});
        CHECK(result.messages == fmt::format("Thread {} of block 0 wrote b[-1], but b has 64 elements.\n", lane));
    }
}

TEST_CASE("a far overrun does not land in a neighbour") {
    CHECK(with_arrays("st.global.u32 [%a+4000000000], 1;").says("wrote a[1000000000]"));
    CHECK(with_arrays("red.global.add.u32 [%b+-400], 1;").says("wrote b[-100]"));
    CHECK(with_arrays("st.shared.u32 [other], 1; st.shared.u32 [tile+40000], 1;").says("wrote tile[10000]"));
}

TEST_CASE("a wild access ends the launch at once, and a small overrun does not") {
    const auto result_of = [](int64_t offset) {
        return try_kernel(fmt::format("st.global.u32 [%a+{}], 1;\nst.global.u32 [%mine], 7;", offset), {2, 1});
    };
    for (const int64_t near : {-(1 << 20), 1 << 20}) {
        CHECK(result_of(near).outcome.status == Status::Success);
        CHECK(result_of(near).out == Words{7, 7});
    }
    for (const int64_t far : {-(4 << 20), 4 << 20}) {
        CHECK(result_of(far).outcome.status == Status::IllegalAddress);
        CHECK(!result_of(far).outcome.gave_up);
        CHECK(result_of(far).out == Words{0, 0});
    }
    CHECK(try_kernel("mov.u64 %rd0, 0; // zero\nagain: st.u32 [%rd0], 1; bra again; // loop").found ==
          "out-of-bounds at loop");
}

TEST_CASE("a negative index is called an overflow only if a calculation overflowed") {
    const auto result_of = [](const std::string& index) {
        return try_kernel("mov.u32 %r1, 50000;" + index +
                          " // index\nmad.wide.s32 %rd0, %r0, 4, %a; st.global.u32 [%rd0], 1; // store");
    };
    CHECK(result_of("mul.lo.s32 %r0, %r1, %r1;").says("should give 2,500,000,000"));
    CHECK(result_of("shl.b32 %r0, %r1, 16;").found == "out-of-bounds at index and store");
    CHECK(result_of("mov.u32 %r0, 2147483647; add.s32 %r0, %r0, %r1;").says("should give 2,147,533,647"));
    CHECK(result_of("mul.lo.s32 %r0, %r1, -40000;").found == "out-of-bounds at store");
    CHECK(result_of("mul.lo.s32 %r2, %r1, %r1; mov.u32 %r0, -2000000000;").found == "out-of-bounds at store");
}

TEST_CASE("an element of a shared array is named by the array's shape") {
    const auto result_of = [](int offset) {
        return try_kernel(fmt::format("st.shared.u32 [cube+{}], 1;", offset), {},
                          ".shared .align 4 .b8 cube[2][3][5][8];");
    };
    CHECK(result_of(8 * 37 + 4).says("wrote cube[2][1][2], but cube has 2 × 3 × 5 elements"));
    CHECK(result_of(-4).says("wrote cube[-1][2][4]"));
}

TEST_CASE("a widened load is judged by the bytes that it uses") {
    const std::string load = "ld.shared.v4.u32 {%r0, %r1, %r2, %r3}, [three]; ";
    const std::string three_used = load + "mad.lo.u32 %r4, %r0, %r1, %r2;";
    const std::string all_used = three_used + " add.u32 %r4, %r4, %r3;";
    CHECK(with_arrays(all_used).says("read three[3]"));
    CHECK(with_arrays(three_used).found == "");
    CHECK(with_arrays(".pragma \"used_bytes_mask 4095\"; " + all_used).found == "");
    CHECK(with_arrays(".pragma \"used_bytes_mask 8191\"; " + all_used).found == "out-of-bounds at here");
    CHECK(with_arrays(".pragma \"used_bytes_mask 4095\"; " + load + all_used).found == "out-of-bounds at here");
}

TEST_CASE("an access must start at a multiple of its size") {
    for (const auto& [access, bytes] :
         {std::pair("ld.{}.u16 %h0, [{}+{}];", 2), std::pair("st.{}.u32 [{}+{}], 1;", 4),
          std::pair("red.{}.add.u32 [{}+{}], 1;", 4), std::pair("st.{}.v2.u32 [{}+{}], {{1, 2}};", 8)}) {
        for (const auto& [space, name] : {std::pair("global", "table"), std::pair("shared", "tile")}) {
            CHECK(with_arrays(fmt::format(fmt::runtime(access), space, name, bytes)).found == "");
            const KernelResult result = with_arrays(fmt::format(fmt::runtime(access), space, name, bytes / 2));
            CHECK(result.found == "misaligned-access at here");
            CHECK(result.outcome.status == Status::MisalignedAddress);
        }
    }
    CHECK(with_arrays("mad.wide.u32 %rd0, %t, 24, %a; st.global.v4.u32 [%rd0], {1, 2, 3, 4};", 2)
              .says("Thread 1 of block 0 wrote 16 bytes at once from byte 24 of a"));
}

TEST_CASE("pointers that a kernel cannot use are told apart") {
    const std::pair<const char*, const char*> pointers[] = {
        {"mov.u64 %rd0, 0;", "null pointer"},
        {"mov.u64 %rd0, 0x7ffc00001000;", "host pointer"},
        {"mov.u64 %rd0, 0xdeadbeefdeadbee0;", "lies in no buffer"},
        {"mov.u64 %rd0, first;", "may only read"},
        {".param .b64 x, y; st.param.b64 [x], 8; call (y), malloc, (x); ld.param.b64 %rd0, [y]; "
         "st.u32 [%rd0], 1; call free, (y);",
         "had been freed"}};
    for (const auto& [pointer, words] : pointers) {
        const KernelResult result = with_arrays(pointer + std::string(" st.u32 [%rd0], 1;"));
        CHECK(result.found == "out-of-bounds at here");
        CHECK_MESSAGE(result.says(words), result.messages);
        CHECK(result.outcome.status == Status::IllegalAddress);
    }
    CHECK(try_kernel("st.shared.u32 [dynamic], 1;", {}, kArrays).says("the third value in <<< >>>"));
}

}  // namespace cugrade::sim::test
