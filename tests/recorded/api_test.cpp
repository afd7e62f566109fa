#include "tests/recorded/recording.hpp"

namespace cugrade {
namespace {

constexpr const char* kApiProgram = "api/api.cu";

// By name, for the version of CUDA that cugrade compiles with.
std::map<std::string, Lines> recorded_parts() {
    const CompletedProcess process = simulate(kApiProgram);
    INFO(process);
    REQUIRE(process.status == 0);
    const Lines words = lines_of(process.output);
    std::map<std::string, Lines> parts = parts_of(recording("api-" + words.at(0)));
    REQUIRE(parts.size() == words.size() - 1);
    return parts;
}

TEST_CASE("every call is answered as NVIDIA's runtime answers it") {
    for (const auto& part : recorded_parts()) check_part(kApiProgram, part.first, part.second);
}

TEST_CASE("a call that NVIDIA's runtime accepts is never an error") {
    for (const auto& part : recorded_parts()) {
        const bool faults = contains(join(part.second, "\n"), "a kernel faults");
        const CompletedProcess process = simulate(kApiProgram, {"--", part.first, plan_without_failures(part.second)});
        INFO(part.first, "\n", process.errors);
        CHECK(process.status == (faults ? 1 : 0));
    }
}

}  // namespace
}  // namespace cugrade
