#include <doctest/doctest.h>

#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

TEST_CASE("grades.csv has numbers, and is empty where there is no mark") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), failed(6.5));
    fake.hand_in_both("b", untimed(), unjudged());
    fake.hand_in("c", "add", untimed());
    fake.hand_in("d", "add", passed());
    fake.student("d").assumptions = {unsure_file("copy")};
    fake.student("e").submitted = false;
    const std::string summary = fake.grade();
    CHECK(read_file(fake.out("grades.csv")) ==
          "student,add,copy,total,status,unmeasured,late_penalty,manual_points,name,group,flags\n"
          "a,10,6.5,16.5,graded,0,0,0,,,\n"
          "b,8,,,flagged,2,0,0,,,\"add: unmeasured; copy: error\"\n"
          "c,8,0,8,unmeasured,2,0,0,,,\"add: unmeasured; copy: missing\"\n"
          "d,10,,,flagged,0,0,0,,,\"held; copy: undecided\"\n"
          "e,0,0,0,missing,0,0,0,,,\"add: missing; copy: missing\"\n");
    CHECK(fake.notices("error") == "b, copy: the worker died\nTo see it again: cugrade grade --reproduce b\n");
    CHECK(contains(fake.notices("unmeasured"),
                   "In add, some points of 2 students are neither given nor lost: there is no GPU"));
    CHECK(contains(
        summary, "5 students, mean 12.25 and median 12.25 of 20 among the 2 with work and a total. 3 totals are not"));
    CHECK(contains(read_file(fake.out("index.html")), "<b>12.25</b>mean"));
}

TEST_CASE("a time from another GPU than most of the class had holds that total") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), passed());
    fake.grade();
    CHECK(fake.notices("timing").empty());
    ExerciseResult elsewhere = passed();
    elsewhere.timing->device = "Another card";
    fake.hand_in("b", "add", elsewhere);
    fake.grade();
    CHECK(contains(fake.holds(), "on the A card and some on the Another card"));
    CHECK(fake.cell("a", "total") == "20");
    CHECK(fake.cell("b", "total").empty());
}

TEST_CASE("an empty class is published") {
    FakeClass fake;
    CHECK(contains(fake.grade(), "0 students."));
    CHECK(read_csv(fake.out("grades.csv")).rows.size() == 1);
}

TEST_CASE("an exercise that no one attempted is pointed out once") {
    FakeClass fake;
    fake.hand_in("a", "add", passed());
    fake.hand_in_both("b", passed(), {.verdict = Verdict::Todo});
    fake.submission_notices = {{"missing", "a", "copy", "No file."}};
    fake.grade();
    REQUIRE(fake.marks.notices.size() == 1);
    CHECK(contains(fake.notices("unassigned"), "a zero in their total for copy."));
}

TEST_CASE("weights scale the measured and the unmeasured points") {
    FakeClass fake;
    fake.set_policy("exercises: {add: 25, copy: 1}");
    fake.hand_in_both("a", untimed(), failed(3.33));
    fake.grade();
    CHECK(fake.cell("a", "add") == "20");
    CHECK(fake.cell("a", "copy") == "0.33");
    CHECK(fake.cell("a", "total") == "20.33");
    CHECK(fake.cell("a", "unmeasured") == "5");

    fake.set_policy("exercises: {add: 1}");
    ExerciseResult eighths = untimed();
    eighths.score = 8.75;
    eighths.unmeasured = 1.25;
    fake.hand_in("a", "add", eighths);
    fake.grade();
    CHECK(fake.cell("a", "total") == "0.88");
    CHECK(fake.cell("a", "unmeasured") == "0.12");
}

TEST_CASE("where timing is not counted, a GPU makes no difference to right code") {
    FakeClass fake;
    fake.set_policy("timing: {counted: false}\nexercises: {add: 100, copy: }");
    ExerciseResult with_large_case = untimed();
    with_large_case.parts[1] = {.part = Part::Boundaries, .score = 2, .max_score = 3, .unmeasured = 1};
    with_large_case.score = 7;
    with_large_case.unmeasured = 3;
    fake.hand_in_both("timed", passed(), passed());
    fake.hand_in_both("untimed", untimed(), with_large_case);
    fake.hand_in_both("wrong", failed(4), failed(4));
    fake.grade();
    CHECK(fake.cell("timed", "total") == "108");
    CHECK(fake.cell("untimed", "total") == "108");
    CHECK(fake.cell("untimed", "status") == "graded");
    CHECK(fake.cell("wrong", "total") == "54");
    CHECK(fake.marks.notices.empty());
}

TEST_CASE("the late penalty is for each period begun after the grace, up to its cap") {
    FakeClass fake;
    fake.set_policy(R"(deadline: 2026-10-02 12:00:00 Z
late: {penalty: 10%, per: day, grace: 1 hour, cap: 25%}
extensions: {A@Example.edu: 2 days, Pair: 1 day})");
    const std::tuple<std::string, std::string, std::string> times[] = {
        {"in-grace", "02 13:00:00", "15"}, {"one-day", "02 13:00:01", "13.5"}, {"still-one", "03 13:00:00", "13.5"},
        {"two-days", "03 13:00:01", "12"}, {"capped", "30 00:00:00", "11.25"}, {"extended", "04 12:30:00", "15"},
        {"partner", "04 12:00:00", "13.5"}};
    for (const auto& [id, time, total] : times) {
        fake.hand_in_both(id, passed(), failed(5));
        fake.student(id).submitted_at = read_time("2026-10-" + time).instant;
    }
    fake.student("extended").identities["email"] = "a@example.edu";
    fake.student("partner").group = "pair";
    fake.grade();
    for (const auto& entry : times) CHECK(fake.cell(std::get<0>(entry), "total") == std::get<2>(entry));
    CHECK(fake.cell("capped", "late_penalty") == "3.75");
    CHECK(fake.cell("in-grace", "flags").empty());
    CHECK(contains(fake.feedback("partner"), "Handed in 1 day after the extended deadline: 10% off."));
    CHECK(fake.holds().empty());
}

TEST_CASE("each student of a large class gets their own mark, and keeps it") {
    constexpr int kStudents = 150;
    FakeClass fake;
    for (int number = 0; number < kStudents; ++number)
        fake.hand_in(std::to_string(number), "add", failed(number / 20.0));
    for (int run = 0; run < 2; ++run) {
        fake.mark();
        REQUIRE(fake.marks.students.size() == kStudents);
        for (const StudentMarks& marked : fake.marks.students)
            CHECK(marked.total_text() == points_text(std::stoi(marked.student.id) / 20.0));
        CHECK(fake.marks.changes.empty());
    }
}

TEST_CASE("names stay text in spreadsheets and on the terminal") {
    FakeClass fake;
    fake.set_policy("similarity: true");
    fake.hand_in("=1+1", "add", passed());
    fake.student("=1+1").name = "@SUM(A1), \"x\"";
    fake.submission_notices = {{"refused", "=1+1", "", "\x1b[2J"}};
    CHECK(contains(fake.grade(), "=1+1: \\x1b[2J"));
    CHECK(fake.cell("'=1+1", "name") == "'@SUM(A1), \"x\"");
    CHECK(contains(read_file(fake.out("similarity/add/info.csv")), "'@SUM"));
    fake.hand_in("=1+1", "add", failed(1));
    fake.grade();
    CHECK(contains(read_file(fake.out("regrades.csv")), "1,'=1+1,add,10,1,"));
}

}  // namespace
}  // namespace cugrade
