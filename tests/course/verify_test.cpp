// The course and the examples, in a copy whose kernel.cu files are the stubs: the checkout's are the student's.
#include <doctest/doctest.h>

#include "grader/course/course.hpp"
#include "grader/course/label.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {
namespace {

Json verified(const fs::path& original) {
    const TemporaryCourse course;
    const Course layout(original);
    for (const Exercise& exercise : layout.exercises()) course.hand_out(exercise.name, original);
    const CompletedProcess process =
        run_cugrade({"verify", "--backend", "sim", "--fresh", "--format", "json"}, course.inside());
    Json exercises = process.json().at("exercises");
    for (const Json& exercise : exercises) {
        int mistakes = 0;
        for (const Json& claim : exercise.at("claims")) {
            INFO(exercise.at("id"), ": ", claim.dump());
            const std::string subject = claim.at("subject");
            const fs::path file = layout.find(exercise.at("id")).solution_folder / subject;
            const bool needs_timing = subject.starts_with("mistakes/") && read_label(file).text == "too-slow";
            CHECK(claim.at("status") == (needs_timing ? "open" : "ok"));
            if (subject == "reference") {
                CHECK(claim.at("score").get<double>() + claim.at("unmeasured").get<double>() ==
                      doctest::Approx(claim.at("max_score").get<double>()));
            }
            if (subject == "stub" && exercise.at("id") != "hello") CHECK(claim.at("score") <= 2);
            mistakes += subject.starts_with("mistakes/") ? 1 : 0;
        }
        CHECK_MESSAGE(mistakes >= 3, exercise.at("id"));
    }
    CHECK(process.status == 0);
    return exercises;
}

}  // namespace

TEST_CASE("the course verifies") { CHECK(verified(source_folder()).size() == 24); }

TEST_CASE("the examples verify") { CHECK(verified(source_folder() / "examples").size() >= 2); }

TEST_CASE("a call that nvcc dropped is named as the cause") {
    const fs::path file = source_folder() / "solutions/04-qualifiers/mistakes/shared-helper-calls-host-function.cu";
    const Checked checked = check_file("qualifiers", file);
    CHECK(contains(checked.message("wrong-output"), "calls clip, which exists only on the host"));
    CHECK(checked.finding("wrong-output").at("line") == 9);
}

}  // namespace cugrade
