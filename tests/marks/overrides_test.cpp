#include <doctest/doctest.h>

#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

TEST_CASE("each kind of override gives its mark, on every run") {
    FakeClass fake;
    for (const char* id : {"mark", "points", "excused", "all", "total"}) fake.hand_in_both(id, failed(4), failed(6));
    fake.hand_in_both("error", unjudged(), untimed());
    fake.set_overrides(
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
        fake.grade();
        CHECK(fake.cell("mark", "total") == "13.5");
        CHECK(fake.cell("points", "add") == "0");
        CHECK(fake.cell("points", "total") == "8.5");
        CHECK(fake.cell("excused", "add").empty());
        CHECK(fake.cell("excused", "total") == "12");
        CHECK(fake.cell("all", "total").empty());
        CHECK(fake.cell("all", "status") == "excused");
        CHECK(fake.cell("total", "total") == "3");
        CHECK(fake.cell("error", "total") == "19");
        CHECK(fake.cell("error", "status") == "graded");
        CHECK(fake.marks.notices.empty());
        CHECK(fake.marks.changes.empty());
    }
    CHECK(contains(fake.feedback("mark"), "Set to 7.5 by the instructor: Shown in the lab"));
}

TEST_CASE("manual points do not turn an error into a mark, and escape the late penalty") {
    FakeClass fake;
    fake.set_policy("deadline: 2026-10-02 12:00 Z\nlate: {penalty: 50%}");
    fake.hand_in_both("a", unjudged(), passed());
    fake.student("a").punctuality = Punctuality::OnTime;
    fake.hand_in_both("b", passed(), passed());
    fake.student("b").submitted_at = read_time("2026-10-02 13:00").instant;
    fake.set_overrides("a,add,points,2,Style\na,,points,2,Style\nb,,points,2,Style\n");
    fake.grade();
    CHECK(fake.cell("a", "add").empty());
    CHECK(fake.cell("a", "total").empty());
    CHECK(fake.cell("b", "total") == "12");
}

TEST_CASE("a replacement file is graded beside the student's headers, and settles a doubt") {
    FakeClass fake;
    fake.hand_in("a", "add", failed(0, Kind::CompileError), "broken");
    fake.hand_in("a", "copy", passed());
    fake.write("staging/a/add/own.cuh", "// own");
    fake.student("b").assumptions = {unsure_file("add")};
    fake.submission_notices = {{"missing", "b", "copy", "No file."}};
    fake.write("fixed/one.cu", "mended");
    fake.file_results["mended"] = {passed(), passed()};
    fake.set_overrides("a,add,file,fixed/one.cu,A stray character\nb,add,file,fixed\\one.cu,The later one\n");
    fake.grade();
    CHECK(fake.cell("a", "add") == "10");
    CHECK(fake.cell("b", "total") == "10");
    CHECK(fs::exists(fake.marks.students[0].student.files.at("add").file.parent_path() / "own.cuh"));
    CHECK(read_file(fake.path("staging/a/add/kernel.cu")) == "broken");
    CHECK(fake.notices("ambiguous").empty());
    CHECK(fake.notices("missing") == "b, copy: No file.\n");

    fake.hand_in("a", "add", passed(), "handed in again");
    fake.grade();
    CHECK(contains(fake.notices("override"), "Their work for add has changed since"));
}

TEST_CASE("an override for a file that has changed holds the total until it is confirmed") {
    FakeClass fake;
    fake.hand_in("a", "add", failed(4), "first");
    fake.grade();
    fake.set_overrides("a,add,mark,6,Nearly\n");
    fake.hand_in("a", "add", passed(), "second");
    for (int run = 0; run < 2; ++run) {
        fake.grade();
        CHECK(fake.cell("a", "add") == "6");
        CHECK(fake.cell("a", "total").empty());
        CHECK(contains(fake.holds(), "overrides.csv:2 was added"));
    }
    fake.set_overrides("a,add,mark,6,Nearly; the second file came too late\n");
    fake.grade();
    CHECK(fake.notices("override").empty());
    CHECK(fake.cell("a", "total") == "6");
}

TEST_CASE("no override goes unused in silence") {
    FakeClass fake;
    fake.set_policy("exercises: [add]");
    for (const char* id : {"a", "b"}) {
        fake.hand_in(id, "add", failed(4));
        fake.student(id).group = "Pair 1";
    }
    fake.set_overrides("z,add,comment,,x\na,copy,mark,1,x\npair 1,add,mark,7,x\nb,add,mark,8,x\n");
    fake.grade();
    CHECK(fake.cell("a", "total") == "7");
    CHECK(fake.cell("b", "total") == "8");
    CHECK(contains(fake.notices("override"), ":2 was not used: no one student or group is called `z`"));
    CHECK(contains(fake.notices("override"), ":3 was not used: this run does not grade copy"));
    CHECK(contains(fake.notices("override"), ":4 gives way to"));

    fake.set_overrides("z,add,mark,1,x\n");
    fake.grade();
    CHECK(fake.cell("a", "total").empty());
    CHECK(contains(fake.holds(),
                   "no one student or group is called `z`. Use an id from grades.csv, or remove the row. This holds "
                   "back 2 totals."));
}

TEST_CASE("rows that contradict each other hold the total, and rows that agree do not") {
    FakeClass fake;
    fake.set_policy("exercises: [add]\ndeadline: 2026-10-02 12:00 Z");
    fake.hand_in("a", "add", failed(4));
    fake.student("a").group = "Pair";
    for (const char* rows : {"a,add,mark,7,x\na,add,mark,8,x", "a,add,mark,7,x\nPair,add,mark,8,x",
                             "a,,excused,,x\na,,mark,0,x", "a,,time,on time,x\na,,time,2026-10-03 12:00,x"}) {
        fake.set_overrides(rows);
        fake.grade();
        CHECK_MESSAGE(fake.cell("a", "total").empty(), rows);
        CHECK(contains(fake.holds(), "overrides.csv:3 contradict each other"));
    }
    fake.set_overrides("a,add,mark,7,x\na,add,mark,70%,y");
    fake.grade();
    CHECK(fake.cell("a", "total") == "7");
}

TEST_CASE("a mark that was given out of another maximum holds the total, unless it is a share or a zero") {
    FakeClass fake;
    for (const char* id : {"part", "total", "share", "zero", "new"}) fake.hand_in(id, "add", failed(4));
    const std::string rows = "part,add,mark,8,x\ntotal,,mark,8,x\nshare,add,mark,80%,x\nzero,add,mark,0,x\n";
    fake.set_policy("exercises: {add: 10}");
    fake.set_overrides(rows);
    fake.grade();
    fake.set_policy("exercises: {add: 40}");
    fake.set_overrides(rows + "new,add,mark,30,x\n");
    for (int run = 0; run < 2; ++run) {
        fake.grade();
        for (const auto& [id, total] :
             {std::pair("part", ""), {"total", ""}, {"share", "32"}, {"zero", "0"}, {"new", "30"}})
            CHECK(fake.cell(id, "total") == total);
        CHECK(contains(fake.holds(), "part, add: Their mark of 8 was given out of 10, but the maximum is now 40."));
    }
    fake.set_overrides("part,add,mark,32,x\ntotal,,mark,8,x\ntotal,,confirm,,x\n");
    fake.grade();
    CHECK(fake.cell("part", "total") == "32");
    CHECK(fake.cell("total", "total") == "8");
}

TEST_CASE("overrides are read as a spreadsheet saves them") {
    FakeClass fake;
    fake.set_policy("overrides: mine.csv");
    fake.hand_in("a", "add", failed(4));
    fake.write("mine.csv",
               "\xef\xbb\xbfLab 1;;;;\r\n;;;;\r\nReason;Student;Exercise;Override;Value\r\nWhy;A;add;mark;7,5\r\n");
    fake.grade();
    CHECK(fake.cell("a", "add") == "7.5");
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
    FakeClass fake;
    fake.student("a");
    for (const auto& fault : faults) {
        fake.set_overrides(fault.first);
        const std::string error = error_of([&] { fake.grade(); });
        INFO(fault.first, " gave ", error);
        CHECK(contains(error, "overrides.csv:2: "));
        CHECK(contains(error, fault.second));
    }
    fake.write("overrides.csv", "student,exercise,mark\na,add,7\n");
    CHECK(contains(error_of([&] { fake.grade(); }), "there is no column `override`"));
    fake.write("overrides.csv", "");  // As a failed export leaves it.
    CHECK(contains(error_of([&] { fake.grade(); }), "there is no column `student`"));
    CHECK_FALSE(fs::exists(fake.out()));
}

}  // namespace
}  // namespace cugrade
