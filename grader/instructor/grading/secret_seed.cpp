#include "grader/instructor/grading/secret_seed.hpp"

#include <fmt/core.h>

#include <random>

#include "grader/course/spec/field.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

// Any program that reads JSON holds such a number exactly.
constexpr uint64_t kLargestSeed = (uint64_t{1} << 48) - 1;

std::optional<uint64_t> stored_seed(const fs::path& file) {
    try {
        const double seed = read_yaml(file).at("seed").number();
        return seed > 1 && seed <= kLargestSeed ? std::optional(static_cast<uint64_t>(seed)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

std::string new_seed_file() {
    std::random_device entropy;
    return fmt::format("format: 1\nseed: {}\n", std::uniform_int_distribution<uint64_t>(2, kLargestSeed)(entropy));
}

uint64_t secret_seed_in(const fs::path& file) {
    if (!fs::exists(file)) write_file(file, new_seed_file());
    if (const std::optional<uint64_t> seed = stored_seed(file)) return *seed;
    throw Error(file.string() +
                " is damaged. It holds the secret seed, and another seed could change marks. Restore it, or copy the "
                "`seed` of a file in results/ into the policy.");
}

}  // namespace cugrade
