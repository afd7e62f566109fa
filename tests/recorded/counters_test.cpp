#include "harness/sandbox/scratch.hpp"
#include "tests/recorded/recording.hpp"

namespace cugrade {
namespace {

TEST_CASE("requests, sectors and bank conflicts equal Nsight Compute's") {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "report.json";
    const Lines table = recording("counters");
    const std::vector<std::string> columns = split(table[0], ' ');
    for (size_t row = 1; row < table.size(); ++row) {
        const std::vector<std::string> cells = split(table[row], ' ');
        REQUIRE(cells.size() == columns.size());
        const CompletedProcess reply = simulate("counters/counters.cu", {"--report", file, "--", cells[0]});
        INFO(table[row], "\n", reply.errors);
        const Json report = Json::parse(read_file(file));
        REQUIRE(report["launches"] == 1);
        for (size_t column = 1; column < columns.size(); ++column) {
            const std::string& counter = columns[column];
            INFO(counter);
            const uint64_t total = report["counters"][counter];
            uint64_t by_line = 0;
            for (const Json& line : report["lines"]) by_line += line[counter].get<uint64_t>();
            CHECK(by_line == total);
            if (cells[0] == "tiled-matmul-flipped" && counter == "shared_load_conflicts") {
                // ptxas joins four loads into one. Apart, each of 72 warps makes 48 loads that conflict 8 ways.
                CHECK(total == 72 * 48 * 7);
            } else {
                CHECK(total == std::stoull(cells[column]));
            }
        }
    }
}

}  // namespace
}  // namespace cugrade
