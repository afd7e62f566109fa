// `calibrate` and `verify`, where a GPU's time and the estimate disagree.
#include "tests/mock_gpu/mock_class.hpp"

namespace cugrade {

TEST_CASE("a time that is good on this GPU does not hide a point that is lost without one") {
    const MockClass school;
    school.write_spec("add", 4, "256", R"(timing: {points: 2, case: {n: 200003}, max_ratio: 1.5}
efficiency: {points: 1, case: {n: 4096}, limits_at: timing, limits: [{measure: active_lanes, at_least: 20}]})");
    const std::string reference = adding_file("add");
    school.write("solutions/add/kernel.cu", reference);
    const auto run = [&](const Words& words) { return run_cugrade(words, school.process_options()); };
    const CompletedProcess sound = run({"calibrate"});
    INFO(sound);
    CHECK(sound.status == 0);
    CHECK(contains(sound.output, "1.00×  estimate   1.0×  pass"));

    // The mock takes the same time for any grid.
    school.write("solutions/add/tuned.cu", replace_all(reference, "(n + 255) / 256, 256", "(n + 3) / 4, 4"));
    const CompletedProcess calibrated = run({"calibrate"});
    INFO(calibrated);
    CHECK(calibrated.status == 1);
    const std::string line(after(calibrated.output, "✗ tuned.cu"));
    CHECK(contains(before(line, "\n"), "1.00×  estimate"));
    CHECK(contains(line, "does not pass without a GPU:\n      inefficient"));

    school.write("exercises/add/README.md", "# Add\n");
    school.write("exercises/add/kernel.cu", read_file(school.path("exercises/add/.stub.cu")));
    const CompletedProcess verified = run({"verify"});
    INFO(verified);
    CHECK(verified.status == 1);
    CHECK(contains(verified.output, "✗ tuned.cu\n      without a GPU, inefficient"));
}

}  // namespace cugrade
