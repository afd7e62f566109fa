#include "tests/recorded/recording.hpp"

namespace cugrade {
namespace {

constexpr const char* kTextureProgram = "textures/textures.cu";

TEST_CASE("textures and arrays give NVIDIA's statuses, and the GPU's bits") {
    const std::map<std::string, Lines> parts = parts_of(recording("textures"));
    REQUIRE(parts.size() == lines_of(simulate(kTextureProgram).output).size());
    for (const auto& part : parts) check_part(kTextureProgram, part.first, part.second);
}

TEST_CASE("a texture call that NVIDIA's runtime accepts is never an error, but a fetch that cannot work is") {
    for (const auto& part : parts_of(recording("textures"))) {
        const CompletedProcess process =
            simulate(kTextureProgram, {"--", part.first, plan_without_failures(part.second)});
        INFO(part.first, "\n", process.errors);
        CHECK(process.status == (part.first == "mismatches" ? 1 : 0));
    }
}

}  // namespace
}  // namespace cugrade
