// What a launch can touch, by intervals, must include all that it does touch when it runs.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "harness/sim/execute/sampling.hpp"
#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

constexpr uint32_t kReachWords = 512;

// Integer arithmetic in branches and loops. At the end it stores at an index that it has worked out.
class RandomKernel {
public:
    explicit RandomKernel(uint32_t seed) : random_(seed) {
        text_ = "KERNEL kernel {\nmov.u32 %r0, %t; mov.u32 %r1, %block; mov.u32 %r2, %i; mov.u32 %r3, 7;\n";
        add_statements(0);
        text_ += fmt::format(
            "setp.ge.u32 %p0, {0}, {1}; @%p0 ret; mad.wide.u32 %rd0, {0}, 4, %a; st.global.u32 [%rd0], 1; ret;\n}}",
            number(), kReachWords);
    }

    const std::string& text() const { return text_; }

private:
    std::string one_of(std::initializer_list<const char*> choices) {
        return choices.begin()[random_() % choices.size()];
    }
    std::string number() { return fmt::format("%r{}", random_() % 4); }
    std::string operand() {
        return random_() % 2 == 0
                   ? number()
                   : one_of({"0", "1", "3", "31", "100", "-1", "-4", "-50", "0x7fffffff", "0x7ffffffc", "0x80000000"});
    }

    std::string test() {
        const std::string order = one_of({"eq", "ne", "lt", "le", "gt", "ge"});
        const std::string sign = one_of({"s", "u"});
        const std::string left = number();
        return fmt::format("setp.{}.{}32 %p1, {}, {};", order, sign, left, operand());
    }

    std::string arithmetic() {
        const std::string result = number();
        const std::string left = number();
        const std::string right = operand();
        const std::string sign = one_of({"s", "u"});
        switch (random_() % 7) {
            case 0:
                return fmt::format("{} {}, {}, {};", one_of({"shl.b32", "shr.u32", "shr.s32", "div.u32", "rem.s32"}),
                                   result, left, 1 + random_() % 31);
            case 1:
                return fmt::format("{} {}, {};", one_of({"neg.s32", "not.b32", "mov.u32", "cvt.s32.s16"}), result,
                                   left);
            case 2: return test() + fmt::format("selp.u32 {}, {}, {}, %p1;", result, left, right);
            case 3:
                return fmt::format("mul.wide.{0}32 %rd1, {1}, {2}; shr.{0}64 %rd1, %rd1, {3}; cvt.u32.u64 {4}, %rd1;",
                                   sign, left, right, random_() % 40, result);
            case 4: return fmt::format("{}.b32 {}, {}, {};", one_of({"and", "or", "xor"}), result, left, right);
            default:
                return fmt::format("{}.{}32 {}, {}, {};",
                                   one_of({"add", "add", "sub", "mul.lo", "mul.hi", "min", "max"}), sign, result, left,
                                   right);
        }
    }

    void add_statements(int depth) {
        for (uint32_t count = 1 + random_() % 3; count > 0; --count) {
            const int label = labels_++;
            const uint32_t form = depth < 2 ? random_() % 6 : 5;
            if (form <= 1) {
                text_ += test() + "mov.pred %p2, %p1;";
                text_ += test();
                text_ += fmt::format("{}.pred %p1, %p1, %p2;", one_of({"and", "or"}));
                text_ += fmt::format("@{}%p1 bra end{};\n", one_of({"", "!"}), label);
                add_statements(depth + 1);
                text_ += fmt::format("end{}:\n", label);
            } else if (form == 2 && depth == 0) {
                text_ += fmt::format("mov.u32 %r9, 0;\nloop{}:\n", label);
                add_statements(2);
                text_ += fmt::format("add.u32 %r9, %r9, 1; setp.lt.u32 %p3, %r9, {}; @%p3 bra loop{};\n",
                                     one_of({"3", "400"}), label);
            } else {
                text_ += arithmetic() + "\n";
            }
        }
    }

    std::mt19937 random_;
    std::string text_;
    int labels_ = 0;
};

}  // namespace

TEST_CASE("the reach of a random kernel holds every word that it writes, and often little more") {
    constexpr uint32_t kKernels = 600;
    constexpr Shape kShape{3, 40};
    uint32_t bounded = 0;
    for (uint32_t seed = 0; seed < kKernels; ++seed) {
        const std::string text = RandomKernel(seed).text();
        PtxRunner whole(text);
        const Allocation& marks = whole.upload("a", Words(kReachWords));
        REQUIRE(whole.launch("kernel", kShape, {marks.address}).status == Status::Success);

        PtxRunner sampled(text, Simulation::Sampled);
        const uint64_t start = sampled.allocate("a", kReachWords).address;
        sampled.launch("kernel", kShape, {start});
        const reach::RangeSet written = sampler_of(sampled.device()).history().written();

        const Words words = whole.download(marks);
        for (uint64_t word = 0; word < kReachWords; ++word) {
            if (words[word] != 0 && !written.overlaps({start + 4 * word, start + 4 * word + 1}))
                FAIL("word ", word, " is written by\n", text);
        }
        bounded += written.longest_gap({start, start + 4 * uint64_t{kReachWords}}).empty() ? 0 : 1;
    }
    CHECK(bounded > kKernels / 2);
}

}  // namespace cugrade::sim::test
