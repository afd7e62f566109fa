#include <doctest/doctest.h>

#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

TEST_CASE("a feedback page holds nothing of the instructor's result or of other students") {
    FakeClass fake;
    fake.set_policy("seed: 987654321\nexercises: {add: {hidden: {boundaries: [{n: 7717}]}}, copy: }");
    ExerciseResult full = failed(5);
    full.seed = 987654321;
    full.findings[0].case_name = "n=7717";
    full.findings[0].message = full.printed = "a has 7717 elements";
    ExerciseResult broken = unjudged();
    broken.error = "the reference failed with n=7717";
    for (const char* id : {"student-one", "student-two"}) {
        fake.hand_in(id, "add", full, "int x;\nint y;\n");
        fake.hand_in(id, "copy", broken);
    }
    ExerciseResult& veiled = fake.file_results.at("int x;\nint y;\n").result_for_student;
    veiled.findings = {{.kind = Kind::OutOfBounds, .where = {"kernel.cu", 2}, .case_name = "hidden"}};
    veiled.printed.clear();
    fake.grade();
    const std::string page = fake.feedback("student-one");
    CHECK(contains(page, "out-of-bounds</b>, in a hidden case"));
    CHECK(contains(page, "kernel.cu:2"));
    CHECK(contains(page, "That is not a zero"));
    for (const char* secret : {"7717", "987654321", "student-two", "--reproduce", "The solution"})
        CHECK_FALSE(contains(page, secret));
    CHECK_FALSE(contains(page, fake.path("").string()));
}

TEST_CASE("a feedback page names the commit that was graded") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), passed());
    fake.student("a").commit = "0123456789abcdef0123456789abcdef01234567";
    fake.grade();
    CHECK(contains(fake.feedback("a"), "Graded at commit 0123456789ab."));
}

TEST_CASE("a feedback page lists the student's own header where a finding lies in it, and no other file") {
    FakeClass fake;
    ExerciseResult result = failed(5);
    result.findings.push_back({.where = {"inc/own.cuh", 1}});
    result.findings.push_back({.where = {"../../b/add/kernel.cu", 1}});
    result.findings.push_back({.where = {fake.path("course/solutions/01-add/kernel.cu"), 1}});
    fake.hand_in("a", "add", result);
    fake.write("staging/a/add/inc/own.cuh", "int in_header;");
    fake.hand_in("b", "add", passed(), "int of_another;");
    fake.grade();
    CHECK(contains(fake.feedback("a"), "in_header"));
    CHECK_FALSE(contains(fake.feedback("a"), "of_another"));
    CHECK_FALSE(contains(fake.feedback("a"), "The solution"));
}

}  // namespace
}  // namespace cugrade
