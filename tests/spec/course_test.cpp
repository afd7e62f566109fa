// The specs that ship with the course.
#include <doctest/doctest.h>

#include "grader/course/spec/spec.hpp"

namespace cugrade {
namespace {

TEST_CASE("each exercise's spec is worth ten points, and its cases can be told apart by name") {
    int specs = 0;
    for (const auto& folder : fs::directory_iterator(fs::path(CUGRADE_SOURCE_DIR) / "exercises")) {
        if (!fs::exists(folder.path() / "spec.yaml")) continue;
        ++specs;
        const Spec spec = load_spec(folder.path() / "spec.yaml");
        INFO(spec.file.string());
        CHECK(spec.max_score() == 10);
        for (uint64_t seed = 0; seed < 20; ++seed) {
            std::set<std::string> names;
            for (const SpecCase& one : make_cases(spec, seed)) names.insert(one.run.name);
            CHECK(names.size() == spec.cases.size());
        }
    }
    CHECK(specs >= 13);
}

}  // namespace
}  // namespace cugrade
