// The terminal's picture, as a student meets it.
#include <doctest/doctest.h>

#include "grader/student/pictures/pictures.hpp"
#include "tests/pictures/mistakes.hpp"

namespace cugrade {
namespace {

CompletedProcess check_text(const std::string& id, const fs::path& file) {
    return run_cugrade({"check", id, "--file", file, "--backend", "sim"});
}

TEST_CASE("a grid that is rounded down is drawn in a case that shows it") {
    const CompletedProcess process = check_text("vector-add", mistake_in("02-vector-add", "grid-rounded-down.cu"));
    INFO(process);
    CHECK(process.status == 1);
    CHECK(contains(process.output, "invalid-launch, with n = 1\n"));
    CHECK(contains(process.output, "Map of c, with n = 1025."));
    CHECK(contains(process.output, "Only the last, partial block is missing"));
    CHECK(!contains(process.output, "\x1b"));
}

TEST_CASE("real mistakes get their own pattern, or none") {
    const auto shown = [](const std::string& id, const fs::path& file) { return check_text(id, file).output; };
    CHECK(contains(shown("vector-add", labelled_case("vector-add/always-one-block.cu")), "Only the first block:"));
    CHECK(contains(shown("transpose", mistake_in("14-transpose", "tile-read-not-flipped.cu")), "Transposed in tiles"));
    const std::string overrun = shown("vector-add", labelled_case("vector-add/no-bounds-check.cu"));
    CHECK(contains(overrun, "! written past the end (255, from 1025 to 1279)"));
    const std::string one_short = shown("conv1d", labelled_case("conv1d/last-output-missing.cu"));
    CHECK(contains(one_short, "never written (1)"));
    CHECK(!contains(one_short, "Only"));
}

TEST_CASE("only the exercise whose details are shown is drawn, and anew after each edit") {
    const TemporaryCourse course;
    for (const char* name : {"02-vector-add", "14-transpose"}) course.hand_out(name);
    course.write("exercises/02-vector-add/kernel.cu", read_file(labelled_case("vector-add/always-one-block.cu")));
    course.write("exercises/14-transpose/kernel.cu", read_file(mistake_in("14-transpose", "tile-read-not-flipped.cu")));
    const std::vector<std::string> check = {"check", "--backend", "sim"};
    const CompletedProcess first = run_cugrade(check, course.inside());
    INFO(first);
    CHECK(contains(first.output, "Map of c,"));
    CHECK(!contains(first.output, "Map of out,"));
    CHECK(run_cugrade(check, course.inside()).output == first.output);

    course.write("exercises/02-vector-add/kernel.cu", read_file(mistake_in("02-vector-add", "grid-rounded-down.cu")));
    CHECK(contains(run_cugrade(check, course.inside()).output, "partial block"));
    course.write("exercises/02-vector-add/kernel.cu", read_file(solution_of("02-vector-add")));
    CHECK(contains(run_cugrade(check, course.inside()).output, "Map of out,"));
}

TEST_CASE("a picture that cannot be drawn leaves the verdict as it was") {
    const Course course(source_folder());
    const std::vector<const Exercise*> exercises = {&course.find("vector-add")};
    std::vector<ExerciseResult> results = {{.name = "02-vector-add",
                                            .file = "deleted since.cu",
                                            .verdict = Verdict::Fail,
                                            .backends = {Backend::Simulator},
                                            .findings = {{.kind = Kind::WrongOutput, .message = "c[3] is off."}}}};
    const std::string report = text_report(results, {});
    add_picture(results, exercises, {}, {});
    CHECK(text_report(results, {}) == report);
    const std::string page = html_report(results, exercises, {});
    CHECK(contains(page, "c[3] is off."));
    CHECK(contains(page, R"("pictures":null)"));
    CHECK(!contains(page, R"("problem":"")"));
}

}  // namespace
}  // namespace cugrade
