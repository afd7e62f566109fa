// A sample of blocks may fail a case only for what it proves.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

constexpr uint64_t kMiB = 1 << 20;

// A kernel whose `a` is a buffer of that size.
struct Sample {
    Sample(const std::string& body, uint64_t bytes)
        : runner("KERNEL kernel {\n" + body + "\nret;\n}", Simulation::Sampled),
          data(runner.allocate("data", bytes / 4)) {}

    Outcome run(const Work& work) const { return runner.device().run({&work, 1}); }
    KernelResult launch(Shape shape) {
        return runner.result_of(runner.launch("kernel", shape, {data.address}), runner.upload("out", {0}));
    }

    PtxRunner runner;
    const Allocation& data;
};

constexpr const char* kWordPerThread = "mad.wide.u32 %rd0, %i, 4, %a; st.global.u32 [%rd0], 1; // store";

}  // namespace

TEST_CASE("a grid that falls short is a fault, unless copies may have done the rest") {
    constexpr uint32_t kBlocks = 64 * kMiB / 1024;
    CHECK(Sample(kWordPerThread, 64 * kMiB).launch({kBlocks, 256}).found == "");
    for (const uint64_t copied : {0, 1024, 4096}) {
        Sample sample(kWordPerThread, 64 * kMiB + 4096);
        const std::vector<std::byte> tail(copied);
        if (copied != 0)
            sample.run(
                CopyCommand{.to = {sample.data.address + 64 * kMiB, copied}, .width = copied, .upload = tail.data()});
        CHECK(sample.launch({kBlocks, 256}).found == (copied == 4096 ? "" : "unwritten-output at store"));
    }
}

TEST_CASE("a loop that falls back is endless only if its index wraps") {
    const auto walk = [](const char* step) {
        const std::string body = fmt::format(
            "mov.u64 %rd1, 0;\nloop: add.u64 %rd0, %a, %rd1; st.global.u8 [%rd0], 1; // store\n{} bra loop;", step);
        return Sample(body, 4096 * kMiB).launch({}).found;
    };
    CHECK(walk("add.u64 %rd1, %rd1, 0x30000100; and.b64 %rd1, %rd1, 0xffffffff;") == "unwritten-output at store");
    // One element of each quarter, and then the next of each.
    CHECK(walk("add.u64 %rd1, %rd1, 0x40000000; setp.gt.u64 %p0, %rd1, 0xffffffff; @%p0 sub.u64 %rd1, %rd1, "
               "0xffffffff;") == "");
}

TEST_CASE("a sampled call gives up, with no finding, once its copies and fills add up to too much") {
    Sample sample(kWordPerThread, 128 * kMiB);
    const Rows first{sample.data.address, 24 * kMiB};
    const Rows second{sample.data.address + 24 * kMiB, 24 * kMiB};
    for (int call = 0; call < 2; ++call) {
        sample.runner.device().begin_call(TimeBudget::Short);
        CHECK(!sample.run(FillCommand{first, 0, 24 * kMiB}).gave_up);
        CHECK(!sample.run(CopyCommand{second, first, 24 * kMiB}).gave_up);
        CHECK(sample.run(CopyCommand{first, second, 24 * kMiB}).gave_up);
        CHECK(sample.runner.device().take_observations().findings.empty());
    }
    sample.runner.device().begin_call(TimeBudget::Short);
    CHECK(sample.run(FillCommand{{first.address, 65 * kMiB}, 0, 65 * kMiB}).gave_up);
}

}  // namespace cugrade::sim::test
