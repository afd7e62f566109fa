// What a student is told, and in which order.
#include "grader/judge/explain.hpp"

#include "tests/judge/fake_evidence.hpp"

namespace cugrade {
namespace {

Case case_of_shape(const std::vector<uint64_t>& shape) {
    Case task{"the case", std::vector<Argument>(2)};
    task.arguments[0] = {{"a", ElementType::Float, Role::Input}, 0, shape};
    task.arguments[1] = {{"c", ElementType::Float, Role::Output}, 0, shape};
    return task;
}

LaunchLog log_of(const Dim3& grid, const Dim3& block, uint64_t count = 1) {
    return {std::vector<Launch>(count, {"add", grid, block, true}), count, volume(grid), volume(grid) * volume(block),
            volume(block)};
}

std::string only_message(const std::vector<uint64_t>& shape, const Record& record, Kind kind) {
    const std::vector<Finding> findings = explain(case_of_shape(shape), record);
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].kind == kind);
    CHECK(findings[0].case_name == "the case");
    return findings[0].message;
}

}  // namespace

TEST_CASE("unwritten output is explained from the launch log") {
    const auto told = [](const std::vector<uint64_t>& shape, const LaunchLog& log, const Elements& unwritten) {
        return only_message(shape, {.mismatches = {{.argument = "c", .unwritten = unwritten}}, .launches = log},
                            Kind::UnwrittenOutput);
    };
    CHECK(told({1000}, log_of({3, 1, 1}, {256, 1, 1}), {232, 768, 999}) ==
          "3 blocks × 256 threads reach 768 of 1,000 elements; c[768..999] was never written.");
    CHECK(told({1000}, {}, {1000, 0, 999}) == "No kernel ran, so c[0..999] was never written.");
    CHECK(told({1000}, log_of({4, 1, 1}, {256, 1, 1}, 2), {1, 999, 999}) ==
          "After 2 launches, c[999] was never written.");
    // Here the number of threads is not the cause, and is not blamed.
    CHECK(told({1000}, log_of({4, 1, 1}, {256, 1, 1}), {500, 1, 999}) ==
          "add<<<4, 256>>> starts 1,024 threads for 1,000 elements; 500 of the 1,000 elements of c were never written, "
          "the first being c[1].");
    CHECK(told({3, 70}, log_of({1, 5, 1}, {16, 16, 1}), {162, 16, 209}) ==
          "add<<<dim3(1, 5), dim3(16, 16)>>> spans 16 threads along x and 80 along y, and c has 3 rows of 70 columns; "
          "162 of "
          "the 210 elements of c were never written, the first being c[16] (row 0, column 16).");
}

TEST_CASE("a wrong element comes with its place, both values and the extent of the damage") {
    const auto told = [](const std::vector<uint64_t>& shape, const Elements& wrong) {
        return only_message(shape, {.mismatches = {{"c", false, wrong, {}, "1.5", "2"}}}, Kind::WrongOutput);
    };
    CHECK(told({9}, {1, 4, 4}) == "c[4] is 1.5, but should be 2.");
    CHECK(told({9}, {9, 0, 8}) == "c[0] is 1.5, but should be 2. All the others are wrong too.");
    CHECK(told({2, 33}, {3, 45, 50}) ==
          "c[45] (row 1, column 12) is 1.5, but should be 2. In all, 3 of the 66 elements are wrong.");
    CHECK(only_message({9}, {.mismatches = {{"a", true, {2, 3, 4}, {}, "0", "7"}}}, Kind::InputModified) ==
          "a is an input, but 2 elements of it changed: a[3] was 7 and is now 0.");
}

TEST_CASE("a finding from inside a kernel names its launch") {
    const auto told = [](Kind kind, int launch, uint64_t elements) {
        Finding finding = finding_at(kind, 7);
        finding.launch = launch;
        return only_message({elements}, {.findings = {finding}, .launches = log_of({1, 1, 1}, {256, 1, 1})}, kind);
    };
    CHECK(told(Kind::OutOfBounds, 0, 33) == "What happened.\nadd<<<1, 256>>> starts 256 threads for 33 elements.");
    CHECK(told(Kind::OutOfBounds, 0, 256) == "What happened.\nThe launch was add<<<1, 256>>>.");
    CHECK(told(Kind::DataRace, 0, 33) == "What happened.\nThe launch was add<<<1, 256>>>.");
    CHECK(told(Kind::DataRace, 500, 33) == "What happened.");
    CHECK(told(Kind::Crash, -1, 33) == "What happened.");
}

TEST_CASE("all kinds are listed, causes first, each once with the smallest case that shows it") {
    FakeEvidence fake;
    fake.find(1, finding_at(Kind::InvalidApiCall, 2, Severity::Warning));
    fake.find_everywhere(finding_at(Kind::Leak, 12));
    for (const int n : {256, 33, 5000}) {
        fake.answer_wrongly(n);
        fake.find(n, finding_at(Kind::OutOfBounds, 7));
    }
    fake.find(1000, finding_at(Kind::OutOfBounds, 8));
    fake.record(256).printed = "in another case";
    fake.record(33).printed = "in that case";
    const ExerciseResult result = fake.result();
    REQUIRE(kinds_in(result) == "out-of-bounds out-of-bounds leak invalid-api-call?");
    CHECK(result.findings[0].case_name == "n=33");
    CHECK(result.findings[1].case_name == "n=1000");
    CHECK(result.printed == "in that case");
}

TEST_CASE("a hint is the finding's own, or else the spec's, or else the general one") {
    FakeEvidence fake(copy_spec_with("finding_hints: {out-of-bounds: From the spec., crash: From the spec.}"));
    Finding crash = finding_at(Kind::Crash);
    crash.hint = "Its own.";
    for (const Finding& finding : {finding_at(Kind::OutOfBounds), crash, finding_at(Kind::Leak)})
        fake.find(33, finding);
    const ExerciseResult result = fake.result();
    REQUIRE(kinds_in(result) == "out-of-bounds crash leak");
    CHECK(result.findings[0].hint == "From the spec.");
    CHECK(result.findings[1].hint == "Its own.");
    CHECK(result.findings[2].hint.starts_with("each cudaMalloc needs a cudaFree"));
}

}  // namespace cugrade
