#include <doctest/doctest.h>

#include "harness/base/text.hpp"
#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

// The first that the last run made.
std::string first_change(const FakeClass& fake) {
    if (fake.marks.new_changes == 0) return "none";
    const Change& change = fake.marks.changes[fake.marks.changes.size() - fake.marks.new_changes];
    return change.exercise + " " + change.before + " " + change.after + ": " + change.cause;
}

TEST_CASE("an excuse from the whole assignment is the cause of each exercise's change") {
    FakeClass fake;
    fake.student("a");
    fake.grade();
    fake.set_overrides("a,,excused,,leave\n");
    fake.grade();
    CHECK(first_change(fake).ends_with("0 excused: an override changed"));
}

TEST_CASE("a regrade lists the old and the new mark, with the cause") {
    FakeClass fake;
    const auto regrade = [&] {
        fake.grade();
        return first_change(fake);
    };
    fake.hand_in("a", "add", failed(4), "first");
    CHECK(regrade() == "none");
    CHECK(regrade() == "none");
    CHECK_FALSE(fs::exists(fake.out("regrades.csv")));

    fake.hand_in("a", "add", failed(5), "second");
    CHECK(regrade() == "add 4 5: the file changed");
    const std::string spec = "course/exercises/01-add/spec.yaml";
    fake.write(spec, read_file(fake.path(spec)) + "warnings: [leak]\n");
    fake.hand_in("a", "add", failed(6), "second");
    CHECK(regrade() == "add 5 6: the spec changed");
    fake.hand_in("a", "add", failed(7), "second");
    fake.file_results["second"].cause = "the toolkit changed";
    CHECK(regrade() == "add 6 7: the toolkit changed");
    const std::string weights = "exercises: {add: 20, copy: 10}\n";
    fake.set_policy(weights);
    CHECK(regrade() == "add 7 14: the policy's points changed");
    fake.set_overrides("a,add,points,1,Neat\n");
    CHECK(regrade() == "add 14 15: an override changed");
    fake.set_policy(weights + "deadline: 2026-10-02 12:00 Z\nlate: {penalty: 20%}");
    fake.student("a").submitted_at = read_time("2026-10-02 13:00").instant;
    CHECK(regrade() == "total 15 12: the late penalty changed");

    CHECK(regrade() == "none");
    CHECK(read_file(fake.out("regrades.csv"))
              .starts_with("regrade,student,exercise,old,new,cause\n1,a,add,4,5,the file changed\n"
                           "1,a,total,4,5,an exercise's mark changed\n2,a,add,5,6,"));
}

TEST_CASE("a file that arrives or goes is the only cause") {
    FakeClass fake;
    fake.student("a");
    fake.grade();
    fake.hand_in("a", "add", passed());
    fake.grade();
    CHECK(first_change(fake) == "add 0 10: the file changed");
    fake.student("a") = {.id = "a", .assumptions = {unsure_file("add")}};
    fake.grade();
    CHECK(first_change(fake) == "add 10 flagged: the file changed");
}

TEST_CASE("the higher mark is kept over several runs, new weights, an error and a narrowed run") {
    FakeClass fake;
    fake.set_policy("keep_higher: true\nexercises: {add: 10, copy: 10}");
    const auto regrade_with = [&](const ExerciseResult& result) {
        fake.hand_in("a", "add", result);
        fake.grade();
        return fake.cell("a", "add");
    };
    CHECK(regrade_with(failed(7)) == "7");
    CHECK(regrade_with(failed(3)) == "7");
    CHECK(first_change(fake) == "add 7 7: it was judged again; the higher mark is kept, in place of 3");
    CHECK(contains(fake.feedback("a"), "An earlier mark of 7 is kept, in place of 3."));
    CHECK(regrade_with(failed(5)) == "7");
    CHECK(regrade_with(unjudged()).empty());
    fake.only = {"copy"};
    fake.grade();
    fake.only = {};
    fake.set_policy("keep_higher: true\nexercises: {add: 5, copy: 10}");
    CHECK(regrade_with(failed(5)) == "3.5");
    CHECK(regrade_with(passed()) == "5");
    CHECK(regrade_with(untimed()) == "5");
    CHECK(fake.cell("a", "status") == "graded");
}

TEST_CASE("keeping the higher can be chosen after seeing the changes, and an override still decides") {
    FakeClass fake;
    fake.hand_in("a", "add", failed(7));
    fake.set_overrides("a,add,mark,10,Generous\n");
    fake.grade();
    fake.set_overrides("");
    fake.hand_in("a", "add", failed(3));
    fake.grade();
    CHECK(fake.cell("a", "add") == "3");
    fake.set_policy("keep_higher: true");
    fake.grade();
    CHECK(fake.cell("a", "add") == "7");
    fake.set_overrides("a,add,mark,0,Copied\n");
    fake.grade();
    CHECK(fake.cell("a", "add") == "0");
}

TEST_CASE("a run that ends before it publishes loses neither a change nor a kept mark") {
    FakeClass fake;
    fake.set_policy("keep_higher: true");
    fake.hand_in_both("a", failed(7), failed(1));
    fake.grade();
    fake.hand_in_both("a", failed(3), failed(2));
    fake.mark();
    fake.grade();
    CHECK(fake.cell("a", "total") == "9");
    CHECK(read_csv(fake.out("regrades.csv")).rows.size() == 4);
    CHECK(contains(read_file(fake.out("index.html")), "The last regrade: 3 changes"));
    CHECK_FALSE(fs::exists(fake.out("edited")));
}

TEST_CASE(
    "a student who is gone waits for a decision. Then they are listed once, and their page goes, but not the "
    "instructor's files") {
    FakeClass fake;
    fake.set_policy("similarity: true");
    fake.hand_in("a", "add", passed());
    fake.hand_in("b", "add", passed());
    fake.grade();
    fake.write("out/feedback/notes.html", "mine");
    fake.students.erase("b");
    fake.set_policy("");
    CHECK(contains(fake.grade(), "b, total: 10 → flagged"));
    CHECK(contains(fake.holds(), "b: An earlier run graded their work"));
    fake.set_overrides("b,,confirm,,Left the course\n");
    CHECK(contains(fake.grade(), "b, total: flagged → gone"));
    CHECK(fake.notices("override").empty());
    CHECK_FALSE(fs::exists(fake.out("feedback/b.html")));
    CHECK(fs::exists(fake.out("feedback/notes.html")));
    CHECK(std::distance(fs::directory_iterator(fake.out("similarity/add/submissions")), {}) == 2);
    fake.grade();
    CHECK(first_change(fake) == "none");
}

TEST_CASE("a history that cannot be read stops the run, and is left alone") {
    FakeClass fake;
    for (
        const std::string damaged :
        {"{\"format\": 1, \"marks\"", "{\"format\": 1}", "[]",
         R"({"format": 1, "overrides": {}, "changes": [], "marks": {"a": 1}})",
         R"({"format":2,"title":"","grades":"","replaced_grades":"","overrides":{},"changes":[],"students":{"a":1}})"}) {
        fake.write("out/history.json", damaged);
        CHECK(contains(error_of([&] { fake.grade(); }), "history.json is damaged"));
        CHECK(read_file(fake.out("history.json")) == damaged);
    }
    fake.write("out/history.json", R"({"format": 3, "marks": {"a": {"add": 7}}})");
    CHECK(contains(error_of([&] { fake.grade(); }), "has format 3"));
}

TEST_CASE("with keep_higher, handing in again late costs nothing that was earned in time") {
    FakeClass fake;
    const std::string terms = "exercises: [add]\ndeadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}\n";
    const auto total_at = [&](const char* time, const ExerciseResult& result) {
        fake.hand_in("a", "add", result);
        fake.student("a").submitted_at = read_time(time).instant;
        fake.grade();
        return fake.cell("a", "total");
    };
    fake.set_policy(terms);
    CHECK(total_at("2026-10-02 11:00", failed(6)) == "6");
    CHECK(total_at("2026-10-02 13:00", failed(7)) == "4.9");
    fake.set_policy(terms + "keep_higher: true");
    CHECK(total_at("2026-10-02 13:00", failed(7)) == "6");
    CHECK(contains(first_change(fake), "keeping the higher mark was turned on"));
    CHECK(contains(fake.feedback("a"), "The penalty is 1 rather than 2.1"));

    CHECK(total_at("2026-10-02 14:00", passed()) == "7");

    // The same submission, under a mended policy.
    fake.set_policy(replace_all(terms, "30%", "35%") + "keep_higher: true");
    CHECK(total_at("2026-10-02 14:00", passed()) == "6.5");
}

TEST_CASE("with keep_higher, a corrected time is no second submission") {
    FakeClass fake;
    fake.set_policy("exercises: [add]\ndeadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}\nkeep_higher: true");
    fake.hand_in("a", "add", passed());
    fake.student("a").has_typed_time = true;
    for (const char* time : {"2026-10-02 11:00", "2026-10-02 13:00"}) {
        fake.student("a").submitted_at = read_time(time).instant;
        fake.grade();
    }
    CHECK(fake.cell("a", "total") == "7");
    fake.hand_in("a", "add", passed(), "handed in again");
    fake.student("a").submitted_at = read_time("2026-10-03 13:00").instant;
    fake.grade();
    CHECK(fake.cell("a", "total") == "7");
}

TEST_CASE("work that an earlier run graded does not become a zero in silence") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), failed(4));
    fake.hand_in_both("b", passed(), passed());
    fake.hand_in_both("lab-c", passed(), passed());
    fake.grade();
    fake.student("a").files.erase("add");
    fake.student("b") = {.id = "b", .submitted = false};
    fake.students.erase("lab-c");
    fake.student("c").submitted = false;
    for (int run = 0; run < 2; ++run) {
        fake.grade();
        for (const char* id : {"a", "b", "c", "lab-c"}) CHECK(fake.cell(id, "status") == "flagged");
        CHECK(fake.cell("a", "copy") == "4");
        CHECK(contains(fake.holds(), "a, add: An earlier run gave 10 for this exercise"));
    }
    fake.set_overrides("a,add,confirm,,Withdrawn\n");
    fake.grade();
    CHECK(fake.cell("a", "total") == "4");
    fake.set_policy("keep_higher: true");
    fake.grade();
    CHECK(fake.cell("b", "total") == "20");
}

TEST_CASE("work that is absent holds the total, also if it was never marked or earned nothing") {
    FakeClass fake;
    fake.hand_in_both("held", passed(), passed());
    fake.student("held").assumptions = {unsure_file("add"), unsure_file("copy")};
    fake.student("not-read").assumptions = {unsure_file("add")};
    fake.hand_in("zero", "add", failed(0));
    fake.hand_in("stub", "add", {.verdict = Verdict::Todo});
    fake.hand_in("confirmed", "add", passed());
    fake.student("confirmed").assumptions = {unsure_file("")};
    fake.set_overrides("confirmed,,confirm,,For another question\n");
    fake.grade();
    REQUIRE(fake.cell("confirmed", "total") == "10");
    fake.students.clear();
    fake.student("held").submitted = false;
    for (const char* id : {"not-read", "zero", "stub"}) fake.hand_in(id, "copy", passed());
    for (int run = 0; run < 2; ++run) {
        fake.grade();
        for (const char* id : {"held", "not-read", "zero", "confirmed"})
            CHECK_MESSAGE(fake.cell(id, "total").empty(), id);
        CHECK(fake.cell("stub", "total") == "10");
    }
}

TEST_CASE("older work, or a return to work that was replaced, holds the total") {
    FakeClass fake;
    fake.set_policy("exercises: [add]");
    const auto total_of = [&](const std::string& id, double score, const std::string& origin, Instant time = 0) {
        fake.hand_in(id, "add", failed(score), points_text(score));
        fake.student(id).files.at("add").origin = origin;
        if (time != 0) fake.student(id).submitted_at = time;
        fake.grade();
        return fake.cell(id, "total");
    };
    CHECK(total_of("folder", 1, "add.cu") == "1");
    CHECK(total_of("folder", 2, "add.cu") == "2");
    for (int run = 0; run < 2; ++run) CHECK(total_of("folder", 1, "add.cu").empty());
    CHECK(total_of("folder", 2, "add.cu") == "2");

    CHECK(total_of("timed", 2, "add.cu", 2000) == "2");
    CHECK(total_of("timed", 1, "add.cu", 1000).empty());
    CHECK(total_of("timed", 3, "add.cu", 3000) == "3");
    CHECK(total_of("timed", 2, "add.cu", 4000) == "2");

    fake.student("canvas").identities = {{"canvas", "41"}};
    CHECK(total_of("canvas", 2, "a_41_7009_add-1.cu") == "2");
    CHECK(total_of("canvas", 1, "a_41_7001_add.cu").empty());
    CHECK(fake.holds().starts_with("canvas, add: An earlier run had newer work"));
    fake.set_overrides("canvas,add,confirm,,The first upload counts\n");
    CHECK(total_of("canvas", 1, "a_41_7001_add.cu") == "1");
}

TEST_CASE("new work under the old time holds the total, where a late penalty could apply") {
    FakeClass fake;
    const std::string deadline = "deadline: 2026-10-02 12:00 Z\n";
    fake.set_policy(deadline);
    for (const char* id : {"changed", "added", "same"}) {
        fake.hand_in(id, "add", failed(4));
        fake.student(id).submitted_at = read_time("2026-10-01 10:00").instant;
    }
    fake.grade();
    fake.hand_in("changed", "add", passed(), "mended");
    fake.hand_in("added", "copy", passed());
    fake.grade();
    CHECK(fake.holds().empty());
    fake.set_policy(deadline + "late: {penalty: 10%}");
    fake.grade();
    for (const char* id : {"changed", "added"})
        CHECK(contains(fake.holds(), id + std::string(": Their work has changed")));
    CHECK(fake.cell("same", "total") == "4");
    fake.student("changed").submitted_at = read_time("2026-10-03 10:00").instant;
    fake.set_overrides("added,,confirm,,Sent by e-mail in time\n");
    fake.grade();
    CHECK(fake.cell("changed", "total") == "9");
    CHECK(fake.cell("added", "total") == "14");
}

TEST_CASE("an edited grades.csv is kept, and a mark that was typed there holds the total until it is decided") {
    FakeClass fake;
    fake.set_policy("exercises: [add]");
    for (const char* id : {"007", "b", "c"}) fake.hand_in(id, "add", failed(4.5));
    fake.grade();
    const std::string edited = "student;add;total;my notes\nc;4,5;4,5;Ask\n7;7;7;\nb;4,5;6;\n";
    write_file(fake.out("grades.csv"), edited);
    fake.mark();
    for (int run = 0; run < 2; ++run) {
        fake.grade();
        CHECK(contains(fake.holds(), "b: Someone typed into grades.csv 6 for `total`, where cugrade gives 4.5."));
        CHECK(fake.cell("007", "total").empty());
        CHECK(fake.cell("c", "total") == "4.5");
    }
    const std::vector<fs::path> copies(fs::directory_iterator(fake.out("edited")), {});
    REQUIRE(copies.size() == 1);
    CHECK(read_file(copies[0]) == edited);
    fake.set_overrides("007,add,mark,7,Nearly\nb,,confirm,,A slip\n");
    fake.grade();
    CHECK(fake.cell("007", "total") == "7");
    CHECK(fake.cell("b", "total") == "4.5");
}

TEST_CASE("another assignment is not graded into the same folder") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), passed());
    const auto refusal = [&](const std::string& policy) {
        fake.set_policy(policy);
        return error_of([&] { fake.grade(); });
    };
    CHECK(refusal("title: Lab 1\nexercises: [add]").empty());
    for (const char* other :
         {"title: Lab 2\nexercises: [add]", "exercises: [copy]", "title: Copying\nexercises: [add, copy]"})
        CHECK(contains(refusal(other), "holds the marks of another assignment: Lab 1, with add."));
    CHECK(fake.cell("a", "total") == "10");
    CHECK(refusal("title: Lab 1 (adding)\nexercises: [add]").empty());
    CHECK(refusal("title: Lab 1 (adding)\nexercises: [add, copy]").empty());
}

TEST_CASE("a student keeps their marks under a new name") {
    FakeClass fake;
    fake.set_policy("keep_higher: true");
    fake.hand_in("old_4021", "add", passed());
    fake.grade();
    fake.students.clear();
    for (const char* id : {"folder_4021", "new_4021"}) fake.hand_in(id, "add", failed(5));
    fake.student("new_4021").identities = {{"canvas", "4021"}};
    CHECK_FALSE(contains(fake.grade(), "gone"));
    CHECK(fake.cell("new_4021", "add") == "10");
    CHECK(fake.cell("folder_4021", "add") == "5");
}

TEST_CASE("a student takes over no marks from a Moodle group that has their number") {
    FakeClass fake;
    fake.set_policy("keep_higher: true");
    for (const char* id : {"Team_A_12", "Student_Old_13"}) fake.hand_in(id, "add", passed());
    fake.grade();
    fake.students.clear();
    for (const std::string number : {"12", "13"}) {
        const std::string id = "Student_New_" + number;
        fake.hand_in(id, "add", failed(5));
        fake.student(id).name = "Student New";
        fake.student(id).identities = {{"moodle", number}};
    }
    fake.grade();
    CHECK(fake.cell("Student_New_12", "add") == "5");
    CHECK(fake.cell("Student_New_13", "add") == "10");
}

TEST_CASE("keeping the higher is no cause of a change while it stays on") {
    FakeClass fake;
    fake.set_policy("keep_higher: true\ndeadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}");
    fake.hand_in("a", "add", passed());
    fake.student("a").punctuality = Punctuality::OnTime;
    fake.grade();
    fake.student("a").submitted_at = read_time("2026-10-02 13:00").instant;
    fake.grade();
    CHECK(first_change(fake) == "total 10 7: the late penalty changed");
}

}  // namespace
}  // namespace cugrade
