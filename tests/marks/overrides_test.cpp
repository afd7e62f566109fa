#include <doctest/doctest.h>

#include "tests/marks/sample_class.hpp"

namespace cugrade {
namespace {

TEST_CASE("each kind of override gives its mark, on every run") {
    SampleClass sample;
    for (const char* id : {"mark", "points", "excused", "all", "total"}) sample.hand_in_both(id, failed(4), failed(6));
    sample.hand_in_both("error", unjudged(), untimed());
    sample.set_overrides(
        "mark,01-add,mark,75%,Shown in the lab\n"
        "points,add,points,-5,Copied\n"
        "points,,points,1.5,Bonus\n"
        "points,,points,1,Another\n"
        "excused,add,Excused,,Ill\n"
        "all,,excused,,On leave\n"
        "total,total,mark,3,Agreed\n"
        "error,add,mark,9,Read by eye\n"
        "error,copy,mark,10,Timed by hand\n");
    for (int run = 0; run < 2; ++run) {
        sample.grade();
        CHECK(sample.cell("mark", "total") == "13.5");
        CHECK(sample.cell("points", "add") == "0");
        CHECK(sample.cell("points", "total") == "8.5");
        CHECK(sample.cell("excused", "add").empty());
        CHECK(sample.cell("excused", "total") == "12");
        CHECK(sample.cell("all", "total").empty());
        CHECK(sample.cell("all", "status") == "excused");
        CHECK(sample.cell("total", "total") == "3");
        CHECK(sample.cell("error", "total") == "19");
        CHECK(sample.cell("error", "status") == "graded");
        CHECK(sample.marks.notices.empty());
        CHECK(sample.marks.changes.empty());
    }
    CHECK(contains(sample.feedback("mark"), "Set to 7.5 by the instructor: Shown in the lab"));
}

TEST_CASE("manual points do not turn an error into a mark, and escape the late penalty") {
    SampleClass sample;
    sample.set_policy("deadline: 2026-10-02 12:00 Z\nlate: {penalty: 50%}");
    sample.hand_in_both("a", unjudged(), passed());
    sample.student("a").punctuality = Punctuality::OnTime;
    sample.hand_in_both("b", passed(), passed());
    sample.student("b").submitted_at = read_time("2026-10-02 13:00").instant;
    sample.set_overrides("a,add,points,2,Style\na,,points,2,Style\nb,,points,2,Style\n");
    sample.grade();
    CHECK(sample.cell("a", "add").empty());
    CHECK(sample.cell("a", "total").empty());
    CHECK(sample.cell("b", "total") == "12");
}

TEST_CASE("a replacement file is graded beside the student's headers, and settles a doubt") {
    SampleClass sample;
    sample.hand_in("a", "add", failed(0, Kind::CompileError), "broken");
    sample.hand_in("a", "copy", passed());
    sample.write("staging/a/add/own.cuh", "// own");
    sample.student("b").assumptions = {unsure_file("add")};
    sample.intake_notices = {{"missing", "b", "copy", "No file."}};
    sample.write("fixed/one.cu", "mended");
    sample.judgements["mended"] = {passed(), passed()};
    sample.set_overrides("a,add,file,fixed/one.cu,A stray character\nb,add,file,fixed\\one.cu,The later one\n");
    sample.grade();
    CHECK(sample.cell("a", "add") == "10");
    CHECK(sample.cell("b", "total") == "10");
    CHECK(fs::exists(sample.marks.students[0].student.files.at("add").file.parent_path() / "own.cuh"));
    CHECK(read_file(sample.path("staging/a/add/kernel.cu")) == "broken");
    CHECK(sample.notices("ambiguous").empty());
    CHECK(sample.notices("missing") == "b, copy: No file.\n");

    sample.hand_in("a", "add", passed(), "handed in again");
    sample.grade();
    CHECK(contains(sample.notices("override"), "Their work for add has changed since"));
}

TEST_CASE("an override for a file that has changed holds the total until it is confirmed") {
    SampleClass sample;
    sample.hand_in("a", "add", failed(4), "first");
    sample.grade();
    sample.set_overrides("a,add,mark,6,Nearly\n");
    sample.hand_in("a", "add", passed(), "second");
    for (int run = 0; run < 2; ++run) {
        sample.grade();
        CHECK(sample.cell("a", "add") == "6");
        CHECK(sample.cell("a", "total").empty());
        CHECK(contains(sample.holds(), "overrides.csv:2 was added"));
    }
    sample.set_overrides("a,add,mark,6,Nearly; the second file came too late\n");
    sample.grade();
    CHECK(sample.notices("override").empty());
    CHECK(sample.cell("a", "total") == "6");
}

TEST_CASE("no override goes unused in silence") {
    SampleClass sample;
    sample.set_policy("exercises: [add]");
    for (const char* id : {"a", "b"}) {
        sample.hand_in(id, "add", failed(4));
        sample.student(id).group = "Pair 1";
    }
    sample.set_overrides("z,add,comment,,x\na,copy,mark,1,x\npair 1,add,mark,7,x\nb,add,mark,8,x\n");
    sample.grade();
    CHECK(sample.cell("a", "total") == "7");
    CHECK(sample.cell("b", "total") == "8");
    CHECK(contains(sample.notices("override"), ":2 was not used: no one student or group is called `z`"));
    CHECK(contains(sample.notices("override"), ":3 was not used: this run does not grade copy"));
    CHECK(contains(sample.notices("override"), ":4 gives way to"));

    sample.set_overrides("z,add,mark,1,x\n");
    sample.grade();
    CHECK(sample.cell("a", "total").empty());
    CHECK(contains(sample.holds(),
                   "no one student or group is called `z`. Use an id from grades.csv, or remove the row. This holds "
                   "back 2 totals."));
}

TEST_CASE("overrides are read as a spreadsheet saves them") {
    SampleClass sample;
    sample.set_policy("overrides: mine.csv");
    sample.hand_in("a", "add", failed(4));
    sample.write("mine.csv",
                 "\xef\xbb\xbfLab 1;;;;\r\n;;;;\r\nReason;Student;Exercise;Override;Value\r\nWhy;A;add;mark;7,5\r\n");
    sample.grade();
    CHECK(sample.cell("a", "add") == "7.5");
}

TEST_CASE("a fault in an override is named, with its line, before any grading") {
    const std::pair<std::string, std::string> faults[] = {
        {"a,add,mark,7,", "needs a reason"},
        {"a,add,mark,85,x", "a mark here is from 0 to 10, but this is 85"},
        {"a,add,mark,7,5,x", "more cells than the header"},
        {"a,add,mark,seven,x", "found `seven`"},
        {"a,add,grade,7,x", "has to be mark, points, excused, file,"},
        {"a,ad,mark,7,x", "Did you mean `add`?"},
        {"a,add,excused,no,x", "takes no value"},
        {",add,mark,7,x", "names no student"},
        {"a,,file,overrides.csv,x", "needs an exercise"},
        {"a,,time,on time,x", "needs a deadline"},
        {"a,,confirm,yes,x", "takes no value"},
        {"a,add,file,absent.cu,x", "absent.cu"}};
    SampleClass sample;
    sample.student("a");
    for (const auto& fault : faults) {
        sample.set_overrides(fault.first);
        const std::string error = error_of([&] { sample.grade(); });
        INFO(fault.first, " gave ", error);
        CHECK(contains(error, "overrides.csv:2: "));
        CHECK(contains(error, fault.second));
    }
    sample.write("overrides.csv", "student,exercise,mark\na,add,7\n");
    CHECK(contains(error_of([&] { sample.grade(); }), "there is no column `override`"));
    sample.write("overrides.csv", "");  // As a failed export leaves it.
    CHECK(contains(error_of([&] { sample.grade(); }), "there is no column `student`"));
    CHECK_FALSE(fs::exists(sample.out()));
}

}  // namespace
}  // namespace cugrade
