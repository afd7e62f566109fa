#include "tests/recorded/recording.hpp"

namespace cugrade {
namespace {

// These programs are right, so there must be nothing to report.
Lines output_of(const std::string& name, const std::string& architecture) {
    const CompletedProcess reply = simulate("device/" + name + ".cu", {"--arch", architecture});
    INFO(reply.errors);
    CHECK(reply.status == 0);
    return lines_of(reply.output);
}

// Neighbouring numbers of one sign have neighbouring bits, and numbers of different signs are far apart.
uint64_t ulps_between(const std::string& left, const std::string& right) {
    if (left == "nan" || right == "nan") return left == right ? 0 : UINT64_MAX;
    const uint64_t first = std::stoull(left, nullptr, 16);
    const uint64_t second = std::stoull(right, nullptr, 16);
    return std::max(first, second) - std::min(first, second);
}

TEST_CASE("atomics give the GPU's bits") { check_same(output_of("atomics", "compute_90"), recording("atomics")); }

TEST_CASE("warp instructions, barriers, loads, stores, calls and printf do as on the GPU") {
    check_same(output_of("instructions", "compute_80"), recording("instructions"));
}

TEST_CASE("cooperative groups and CUB do as on the GPU") {
    check_same(output_of("libraries", "compute_75"), recording("libraries"));
}

TEST_CASE("the maths library comes within one unit in the last place of the GPU's results") {
    const Lines simulated = output_of("maths", "compute_75");
    const Lines recorded = recording("maths");
    REQUIRE(simulated.size() == recorded.size());
    for (size_t line = 0; line < recorded.size(); ++line) {
        INFO(simulated[line], "\n", recorded[line]);
        const std::vector<std::string> ours = split(simulated[line], ' ');
        const std::vector<std::string> theirs = split(recorded[line], ' ');
        REQUIRE(ours.size() == theirs.size());
        REQUIRE(ours[0] == theirs[0]);
        for (size_t word = 2; word < ours.size(); ++word) {
            CHECK(ulps_between(ours[word], theirs[word]) <= std::stoull(ours[1]));
        }
    }
}

}  // namespace
}  // namespace cugrade
