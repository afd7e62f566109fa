#include "grader/instructor/grading/secret_seed.hpp"

#include <fmt/core.h>

#include <random>

#include "grader/course/spec/field.hpp"
#include "grader/instructor/marks/history.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// Any program that reads JSON holds such a number exactly.
constexpr uint64_t kLargestSeed = (uint64_t{1} << 48) - 1;

double stored_seed(const fs::path& file) {
    try {
        return read_yaml(file).at("seed").number();
    } catch (const Error&) {
        return 0;
    }
}

// 0 if there has been no run.
uint64_t seed_of_results(const fs::path& file, const OutFolder& out) {
    std::error_code is_absent;
    for (const fs::path& result : fs::directory_iterator(out.results(), is_absent)) {
        const std::string rest(after(fs::is_regular_file(result) ? read_file(result) : "", "\"seed\": "));
        if (!rest.empty()) return std::strtoull(rest.c_str(), nullptr, 10);
    }
    if (!fs::exists(out.root / kHistoryFile)) return 0;
    throw Error(file.string() +
                " is missing, and so is results/. Another seed could change marks. Restore one of them, "
                "or put a new `seed` into the policy.");
}

}  // namespace

std::string seed_file(uint64_t earlier) {
    std::random_device entropy;
    const uint64_t drawn = std::uniform_int_distribution<uint64_t>(2, kLargestSeed)(entropy);
    return fmt::format("format: 1\nseed: {}\n", earlier > 1 && earlier <= kLargestSeed ? earlier : drawn);
}

uint64_t secret_seed_in(const fs::path& file, const OutFolder& out) {
    if (!fs::exists(file)) write_file(file, seed_file(seed_of_results(file, out)));
    if (const double seed = stored_seed(file); seed > 1 && seed <= kLargestSeed) return static_cast<uint64_t>(seed);
    throw Error(file.string() + " is damaged. Delete it, and cugrade takes the secret seed from results/.");
}

}  // namespace cugrade
