// The student's best time, and the run before this one.
#include "grader/student/speed_history.hpp"

#include "tests/student/made_up_estimate.hpp"
#include "tests/student/student_course.hpp"

namespace cugrade {
namespace {

struct StoredSpeeds : StudentCourse {
    ExerciseResult taking(double us) const { return pass_with(estimate_bound_by(Bound::L2, us), path() / kKernel); }

    Speeds add(const std::string& code, ExerciseResult result, const std::string& id = "2") const {
        const Course course(path());
        return SpeedHistory(course).add(course.find(id), code, result);
    }
};

}  // namespace

TEST_CASE_FIXTURE(StoredSpeeds, "the best time is the lowest of the student's own right code") {
    CHECK(add("a", taking(500)).estimated.best_us == 500);
    CHECK(add("b", taking(300)).estimated.best_us == 300);
    ExerciseResult other = taking(100);
    SUBCASE("wrong code") { other.verdict = Verdict::Fail; }
    SUBCASE("another file") { other.file = path() / "solutions/02-vector-add/tuned.cu"; }
    SUBCASE("another model") { other.estimate->model = find_model("T4"); }
    SUBCASE("another model of the same name") { other.estimate->model.dram_gb_per_s *= 2; }
    SUBCASE("another timed case") { other.estimate->case_name = "n=10"; }
    add("c", other);
    CHECK(add("d", taking(400)).estimated.best_us == 300);
    CHECK(add("d", taking(400), "8").estimated.best_us == 0);
    // Another release of cugrade estimates the best code anew.
    CHECK(add("b", taking(350)).estimated.best_us == 350);
}

TEST_CASE_FIXTURE(StoredSpeeds, "a measured best time is for one GPU, and apart from the estimates") {
    const auto best_after = [&](const TimingResult& timing) {
        ExerciseResult result = taking(500);
        result.timing = timing;
        const Speeds speeds = add("a", result);
        CHECK(speeds.estimated.best_us == 500);
        return speeds.measured.best_us;
    };
    CHECK(best_after(measured_as(3000)) == 3000);
    CHECK(best_after(measured_as(90, "NVIDIA H200")) == 90);
    TimingResult disturbed = measured_as(10);
    disturbed.advisory = "another program used the GPU";
    CHECK(best_after(disturbed) == 3000);
    CHECK(best_after(measured_as(3100)) == 3000);
}

TEST_CASE_FIXTURE(StoredSpeeds, "the previous run is of other code, and from the same file if it can be") {
    CHECK(!add("a", taking(500)).estimated.previous);
    CHECK(!add("a", taking(500)).estimated.previous);
    const auto previous_us = [](const Speeds& speeds) { return speeds.estimated.previous.value_or(PastRun()).us; };
    for (int again = 0; again < 2; ++again) CHECK(previous_us(add("b", taking(300))) == 500);
    ExerciseResult other = taking(100);
    other.file = path() / "solutions/02-vector-add/tuned.cu";
    CHECK(previous_us(add("t", other)) == 300);
    CHECK(previous_us(add("c", taking(200))) == 300);
    CHECK(previous_us(add("a", taking(500))) == 200);
}

TEST_CASE_FIXTURE(StudentCourse, "a damaged or newer file of speeds is named, stays as it is, and costs no verdict") {
    write(kKernel, right());
    const std::pair<std::string, std::string> files[] = {{R"({"format": 1, "exercises": {"02-vec)", "is damaged"},
                                                         {R"({"format": 1, "exercises": [1]})", "is damaged"},
                                                         {R"({"format": 2})", "is from a newer cugrade"}};
    for (const auto& [content, cause] : files) {
        write(".cugrade/speeds.json", content);
        const CompletedProcess process = check("2");
        CHECK(process.status == 0);
        CHECK(contains(process.output, "Estimate: about"));
        CHECK(contains(process.errors, "speeds.json " + cause));
        CHECK(read(".cugrade/speeds.json") == content);
    }
}

}  // namespace cugrade
