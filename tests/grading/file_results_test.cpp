// From evidence to the instructor's result and the student's.
#include "grader/instructor/grading/file_results.hpp"
#include "grader/instructor/grading/grading_run.hpp"
#include "grader/report/finding_text.hpp"

#include "grader/report/report.hpp"
#include "harness/base/text.hpp"
#include "tests/judge/fake_runs.hpp"

namespace cugrade {
namespace {

// The boundary cases n=1 and n=33 are the hidden ones.
FileResult judged(const FakeEvidence& fake, const Policy& policy = {}) {
    FakeRuns made;
    made.context.timing = timing_rules(policy, "12.9.86");
    made.gpu = fake.evidence.gpu_name;
    made.alter = [&](Run& run) {
        const Backend backend = run.request.purpose == Purpose::Gpu ? Backend::Gpu : Backend::Simulator;
        run.records.clear();
        for (const CaseRun& one : fake.evidence.runs) {
            if (one.backend == backend) run.records.push_back(one.record);
        }
    };
    made.run();
    return result_of_runs({.context = made.context, .seed = policy.seed.value_or(1), .hidden = {2, 3}}, policy,
                          made.runs);
}

}  // namespace

TEST_CASE("a hidden case shows a student its finding's kind and line, and no more until it is released") {
    FakeEvidence fake;
    fake.find(33, {.kind = Kind::OutOfBounds,
                   .message = "secret",
                   .where = {"kernel.cu", 7},
                   .related = {"secret", 1},
                   .title = "secret",
                   .hint = "secret"});
    fake.record(33).printed = "secret";
    const FileResult file_result = judged(fake, {.seed = 987654321});
    const ExerciseResult& shown = file_result.result_for_student;
    REQUIRE(kinds_in(shown) == "out-of-bounds");
    CHECK(shown.findings[0].where.line == 7);
    CHECK(shown.score == file_result.result.score);
    for (const char* secret : {"secret", "n=33", "987654321"}) {
        CHECK_MESSAGE(contains(json_report({file_result.result}), secret), secret);
        CHECK_MESSAGE(!contains(json_report({shown}) + text_report({shown}, {}), secret), secret);
    }
    const ExerciseResult released = judged(fake, {.seed = 987654321, .release_hidden = true}).result_for_student;
    CHECK(released.findings.at(0).case_name == "n=33");
    CHECK(released.seed == 0);
}

TEST_CASE("a mistake that an open case shows too is told in full, with that case") {
    FakeEvidence fake;
    for (const int size : {1, 1000}) fake.find(size, finding_at(Kind::OutOfBounds, 7));
    const FileResult file_result = judged(fake);
    CHECK(file_result.result.findings.at(0).case_name == "n=1");
    REQUIRE(kinds_in(file_result.result_for_student) == "out-of-bounds");
    CHECK(file_result.result_for_student.findings[0].case_name == "n=1000");
}

TEST_CASE("on the GPU a case after a hidden one could tell of it, but its time is shown") {
    FakeEvidence fake;
    fake.add_gpu(250);
    CHECK(contains(judged(fake).result_for_student.findings.at(0).message, "2.50 times"));
    fake.answer_wrongly(kTimedSize, Backend::Gpu);
    fake.record(kTimedSize, Backend::Gpu).printed = "it was 33";
    const ExerciseResult shown = judged(fake).result_for_student;
    CHECK(shown.findings.at(0).case_name == kHiddenCase);
    CHECK(shown.printed.empty());
}

TEST_CASE("times from another GPU or toolkit than the pinned one are unmeasured, with the reason") {
    FakeEvidence fake;
    fake.add_gpu(900, "Tesla T4");
    for (const char* toolkit : {"", "12", "12.9", "12.9.86"})
        CHECK(judged(fake, {.gpu = "T4", .toolkit = toolkit}).result.verdict == Verdict::Slow);
    SUBCASE("when it was timed") {}
    SUBCASE("when it ran out of time") { fake.cut_short(kTimedSize, Kind::Timeout, Backend::Gpu); }
    for (const Policy& policy :
         {Policy{.gpu = "H100"}, Policy{.gpu = "T"}, Policy{.toolkit = "13"}, Policy{.toolkit = "12.9.8"}}) {
        const ExerciseResult result = judged(fake, policy).result;
        CHECK(result.verdict == Verdict::Pass);
        CHECK(result.score == 8);
        CHECK(result.unmeasured == 2);
        CHECK(contains(result.why_unmeasured, policy.gpu + policy.toolkit + ","));
    }
}

TEST_CASE("a wrong output counts on any GPU") {
    FakeEvidence fake;
    fake.add_gpu(100, "Tesla T4");
    fake.answer_wrongly(kTimedSize, Backend::Gpu);
    CHECK(judged(fake, {.gpu = "H100"}).result.verdict == Verdict::Fail);
}

TEST_CASE("a failure that may still be chance is an error, not a mark") {
    FakeEvidence fake;
    fake.cut_short(256, Kind::Crash);
    fake.record(256).findings[0].may_be_chance = true;
    CHECK(judged(fake).result.verdict == Verdict::Error);
}

}  // namespace cugrade
