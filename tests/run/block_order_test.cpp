#include "tests/run/running.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(Running, "code that is right in any order of blocks is clean, and its side effects happen once") {
    const CompletedProcess process = run({program("block_order.cu")}, {"", "log.txt"});
    INFO(process);
    CHECK(process.status == 0);
    CHECK(process.output == "ok\n");
    CHECK(report()["findings"].empty());
    CHECK(read_file(path("log.txt")) == "ran\n");
}

TEST_CASE_FIXTURE(Running, "each mistake of order is one finding, which names its cause") {
    const std::pair<std::string, std::string> mistakes[] = {{"small-fence", "fence with too small a scope"},
                                                            {"small-atomic", "atomic with too small a scope"},
                                                            {"highest-block", "from last to first"},
                                                            {"ticket-first", "at the same time, it is wrong"},
                                                            {"warp-tail", "data race within a warp"}};
    const std::string file = program("block_order.cu");
    for (const auto& mistake : mistakes) {
        const CompletedProcess process = run({file}, {mistake.first});
        INFO(mistake.first, "\n", process);
        CHECK(process.status == 1);
        CHECK(contains(process.errors, mistake.second));
        CHECK(report()["findings"].size() == 1);
        CHECK(first_finding()["kind"] == "data-race");
        CHECK(first_finding()["line"] == marked_line(file, mistake.first));
    }
}

}  // namespace cugrade
