#include "harness/sandbox/scratch.hpp"
#include "tests/recorded/recording.hpp"

namespace cugrade {
namespace {

// stored/ has every kernel's counts. This follows a few of them from the source to the report.
TEST_CASE("a report has Nsight Compute's counts, in total and by line") {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "report.json";
    const auto recorded = recorded_counts();
    for (const char* name : {"tile-not-padded", "reduce-interleaved", "shared-float4-random"}) {
        const CompletedProcess run = simulate("counters/counters.cu", {"--report", file, "--", name});
        INFO(name, "\n", run.errors);
        const Json report = Json::parse(read_file(file));
        REQUIRE(report["launches"] == 1);
        for (const auto& count : recorded.at(name)) {
            INFO(count.first);
            uint64_t by_line = 0;
            for (const Json& line : report["lines"]) by_line += line[count.first].get<uint64_t>();
            CHECK(by_line == count.second);
            CHECK(report["counters"][count.first] == count.second);
        }
    }
}

}  // namespace
}  // namespace cugrade
