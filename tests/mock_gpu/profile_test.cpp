#include "tests/mock_gpu/mock_class.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(MockClass, "on a GPU, check shows the best measured time, and profile shows the estimate too") {
    write("exercises/add/kernel.cu", adding_file("add_s001"));
    const Json fast =
        run_cugrade({"profile", "add", "--format", "json"}, process_options()).json().at("exercises").at(0);
    CHECK(fast.at("profile").at("best_measured_us") == fast.at("timing").at("median_us"));
    CHECK(fast.at("profile").at("best_us") == fast.at("estimate").at("us"));

    write("exercises/add/kernel.cu", adding_file("slow"));
    const std::string checked = run_cugrade({"check", "add"}, process_options()).output;
    CHECK_MESSAGE(contains(checked, "Your best so far: "), checked);
    CHECK(!contains(checked, "(this code)"));
    CHECK(!contains(checked, "Estimate"));
    const Json slow =
        run_cugrade({"profile", "add", "--format", "json"}, process_options()).json().at("exercises").at(0);
    CHECK(slow.at("profile").at("previous").at("measured_us") == fast.at("timing").at("median_us"));
    CHECK(contains(run_cugrade({"profile", "add"}, process_options()).output, "measured on Mock GPU"));
}

}  // namespace cugrade
