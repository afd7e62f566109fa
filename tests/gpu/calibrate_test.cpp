#include "tests/gpu/on_gpu.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(OnGpu, "calibrate times each variant and mistake, and tells which threshold to change") {
    const TemporaryCourse course;
    course.hand_out(kVectorAdd);
    const fs::path solution = fs::path("solutions") / kVectorAdd;
    course.write(solution / "variants.yaml",
                 "format: 1\nvariants: [{name: lonely, replace: [[threads = 256, threads = 1]]}]\n");
    course.write(solution / "mistakes/quick.cu", "// expect: too-slow\n" + read_file(solution_of(kVectorAdd)));
    const CompletedProcess process = run_cugrade({"calibrate"}, course.inside());
    INFO(process);
    CHECK(process.status == 1);
    for (const char* part :
         {"✓ the reference", "✗ lonely", "raise max_ratio", "✗ mistakes/quick.cu", "lower max_ratio"}) {
        CHECK(contains(process.output, part));
    }

    course.write(solution / "variants.yaml", "format: 1\nvariants: [{name: stale, replace: [[gone, here]]}]\n");
    CHECK(contains(run_cugrade({"calibrate"}, course.inside()).errors, "variants.yaml:2"));
}

}  // namespace cugrade
