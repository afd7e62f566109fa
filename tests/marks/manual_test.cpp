// Parts that a person marks.
#include <doctest/doctest.h>

#include "grader/instructor/submissions/csv.hpp"
#include "harness/base/text.hpp"
#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

constexpr const char* kWithWriteUp = "exercises: {add: 40}\nmanual: {write-up: 10}\n";

TEST_CASE("a manual part holds the total, and then counts towards the maximum and the late penalty") {
    FakeClass fake;
    fake.set_policy(kWithWriteUp + std::string("deadline: 2026-10-02 12:00 Z\nlate: {penalty: 50%}"));
    fake.set_gradebook("Student,ID,Section,Lab\nPoints Possible,,,100\nOne,1,A,\nTwo,2,A,\nThree,3,A,\nFour,4,A,\n");
    for (const std::string id : {"1", "2", "4"}) {
        fake.hand_in(id, "add", passed());
        fake.student(id).submitted_at = read_time(id == "2" ? "2026-10-02 13:00" : "2026-10-02 11:00").instant;
    }
    fake.student("3").submitted = false;
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")).ends_with("100\nThree,3,A,0\n"));
    CHECK(fake.cell("1", "flags") == "write-up: unmarked");
    CHECK(contains(fake.holds(), "write-up: It has no mark yet for 3 students."));

    fake.set_overrides("1,write-up,mark,8,No plot\n2,Write-up,mark,100%,\n4,write-up,excused,,Ill\n");
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")).ends_with("One,1,A,96\nTwo,2,A,50\nThree,3,A,0\nFour,4,A,100\n"));
    CHECK(fake.cell("1", "write-up") == "8");
    CHECK(contains(fake.feedback("1"), "Set to 8 by the instructor: No plot"));
    CHECK(fake.holds().empty());
}

TEST_CASE("the marking sheet is read as it was saved, and only gains rows") {
    FakeClass fake;
    fake.set_policy(kWithWriteUp);
    for (const char* id : {"=a", "b", "c"}) fake.hand_in(id, "add", passed());
    fake.student("b").group = fake.student("c").group = "Pair";
    fake.write("out/documents/a <1>.pdf", "%PDF");
    fake.student("=a").documents = {{fake.out("documents/a <1>.pdf"), "lab.zip/a <1>.pdf", "1"}};
    fake.grade();
    const fs::path sheet = fake.out("marking-sheet.csv");
    CHECK(read_file(sheet) ==
          "\xef\xbb\xbfstudent,exercise,override,value,reason,out of,name,documents\n"
          "'=a,write-up,mark,,,10,,documents/a <1>.pdf\nPair,write-up,mark,,,10,Pair,\n");
    CHECK(contains(read_file(fake.out("index.html")), R"(<a href="documents/a%20%3C1%3E.pdf")"));

    const std::string saved =
        "student;exercise;override;value;reason;mine\r\n'=a;write-up;mark;\"7,5\";;x\r\nPair;write-up;mark;;See "
        "me;\r\n";
    write_file(sheet, saved);
    fake.hand_in("d", "add", passed());
    fake.grade();
    CHECK(read_file(sheet) == saved + "d;write-up;mark;;;\r\n");
    CHECK(fake.cell("'=a", "total") == "47.5");
    CHECK(fake.cell("c", "total").empty());
    CHECK(contains(fake.feedback("c"), "Comment: See me"));

    fake.student("=a").documents[0].sha256 = "2";
    fake.grade();
    CHECK(contains(fake.holds(), "=a, write-up: Their work for write-up has changed"));
}

TEST_CASE("the sheet follows new documents and a new maximum, and names a part that was renamed") {
    FakeClass fake;
    const fs::path sheet = fake.out("marking-sheet.csv");
    fake.set_policy("exercises: [add]\nmanual: {write-up: 2}");
    fake.hand_in("a", "add", passed());
    fake.grade();
    fake.student("a").documents = {{fake.out("documents/a.pdf"), "a.pdf", "1"}};
    fake.grade();
    CHECK(read_file(sheet).ends_with("\na,write-up,mark,,,2,,documents/a.pdf\n"));

    write_file(sheet, replace_all(read_file(sheet), "mark,,", "mark,2,"));
    fake.set_policy("exercises: [add]\nmanual: {write-up: 10}");
    fake.grade();
    CHECK(contains(fake.holds(), "a, write-up: Their mark of 2 was given out of 2, but the maximum is now 10."));
    CHECK(read_file(sheet).ends_with("\na,write-up,mark,2,,10,,documents/a.pdf\n"));
    fake.set_overrides("a,write-up,confirm,,It is short\n");
    fake.grade();
    CHECK(fake.cell("a", "total") == "12");

    fake.set_policy("exercises: [add]\nmanual: {report: 10}");
    CHECK(contains(error_of([&] { fake.grade(); }),
                   "`write-up` is neither an exercise nor one of the policy's manual parts"));
}

TEST_CASE("a document that is absent holds the total and stays linked, but a new version replaces it") {
    FakeClass fake;
    fake.set_policy(kWithWriteUp);
    const auto document = [&](const std::string& name) { return Document{fake.out("documents/" + name), name, name}; };
    for (const std::string id : {"absent", "renamed"}) {
        fake.hand_in(id, "add", passed());
        fake.student(id).documents = {document(id + ".pdf")};
    }
    fake.grade();
    fake.student("absent").documents = {document("notes.txt")};
    fake.student("renamed").documents = {document("renamed-1.pdf")};
    fake.grade();
    CHECK(contains(read_file(fake.out("marking-sheet.csv")), "documents/notes.txt | documents/absent.pdf"));
    const std::string rows = "absent,write-up,mark,5,\nrenamed,write-up,mark,5,\n";
    fake.set_overrides(rows);
    fake.grade();
    CHECK(fake.holds().starts_with("absent: An earlier run had absent.pdf"));
    CHECK(fake.cell("renamed", "total") == "45");
    fake.set_overrides(rows + "absent,,confirm,,Only the code was handed in again\n");
    fake.grade();
    CHECK(fake.cell("absent", "total") == "45");
}

TEST_CASE("a comment changes no mark") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), failed(4));
    fake.set_overrides("a,copy,comment,,<b>Nearly</b>\na,,comment,,Well laid out\n");
    fake.grade();
    CHECK(fake.cell("a", "total") == "14");
    CHECK(fake.cell("a", "flags").empty());
    for (const char* comment : {"Comment: &lt;b&gt;Nearly", "Comment: Well laid out"})
        CHECK(contains(fake.feedback("a"), comment));
}

TEST_CASE("a faulty manual part is named, with its line") {
    FakeClass fake;
    for (const auto& [parts, cause] : {std::pair("{add: 2}", "this is an exercise"),
                                       {"{total: 2}", "a column of grades.csv"},
                                       {"{plot: -1}", "must not be negative"},
                                       {"[plot]", "as in `write-up: 2`"}}) {
        fake.set_policy(std::string("manual: ") + parts);
        const std::string error = error_of([&] { fake.policy(); });
        CHECK_MESSAGE(contains(error, "policy.yaml:2: "), error);
        const bool names_cause = contains(error, cause);
        CHECK_MESSAGE(names_cause, error);
    }
}

}  // namespace
}  // namespace cugrade
