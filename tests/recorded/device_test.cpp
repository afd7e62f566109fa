#include "tests/recorded/recording.hpp"

namespace cugrade {
namespace {

// These programs are right, so there must be nothing to report.
Lines output_of(const std::string& name, const std::string& architecture) {
    const CompletedProcess process = simulate("device/" + name + ".cu", {"--arch", architecture});
    INFO(process.errors);
    CHECK(process.status == 0);
    return lines_of(process.output);
}

TEST_CASE("atomics give the GPU's bits") { check_same(output_of("atomics", "compute_90"), recording("atomics")); }

TEST_CASE("warp instructions, barriers, loads, stores, calls and printf do as on the GPU") {
    check_same(output_of("instructions", "compute_80"), recording("instructions"));
}

TEST_CASE("cooperative groups and CUB do as on the GPU") {
    check_same(output_of("libraries", "compute_75"), recording("libraries"));
}

TEST_CASE("the maths library comes within one unit in the last place of the GPU's results") {
    check_maths(output_of("maths", "compute_75"));
}

}  // namespace
}  // namespace cugrade
