#include <sstream>

#include "tests/run/running.hpp"

namespace cugrade {
namespace {

std::map<std::string, double> figures_in(const CompletedProcess& process) {
    INFO(process);
    REQUIRE(process.status == 0);
    std::map<std::string, double> figures;
    std::istringstream lines(process.output);
    for (std::string name; lines >> name;) lines >> figures[name];
    return figures;
}

}  // namespace

TEST_CASE_FIXTURE(Running, "events and the clock give the model's times, on any number of cores") {
    const CompletedProcess by_default = run({program("times.cu")});
    INFO(by_default);
    const auto h100 = figures_in(by_default);
    CHECK(h100.at("multiprocessors") == 40);
    CHECK(h100.at("first-lap") == doctest::Approx(740).epsilon(0.05));
    CHECK(h100.at("second-lap") < 60);
    CHECK(h100.at("strided") > 2 * h100.at("coalesced"));
    CHECK(h100.at("ten-laps") > 5 * h100.at("coalesced"));
    CHECK(h100.at("ten-laps") < 10 * h100.at("coalesced"));
    CHECK(h100.at("one-stream") == doctest::Approx(20'000).epsilon(0.02));
    CHECK(h100.at("two-streams") == doctest::Approx(10'000).epsilon(0.02));
    CHECK(run_in_shell("exec taskset -c 0 \"$@\"", {program("times.cu")}).output == by_default.output);

    const auto of_3060 = figures_in(run({program("times.cu"), "--model", "RTX 3060"}));
    CHECK(of_3060.at("multiprocessors") == 28);
    CHECK(of_3060.at("coalesced") > 4 * h100.at("coalesced"));
}

}  // namespace cugrade
