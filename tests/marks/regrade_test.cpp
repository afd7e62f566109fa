#include <doctest/doctest.h>

#include "harness/base/text.hpp"
#include "tests/marks/sample_class.hpp"

namespace cugrade {
namespace {

// The first that the last run made.
std::string first_change(const SampleClass& sample) {
    if (sample.marks.new_changes == 0) return "none";
    const Change& change = sample.marks.changes[sample.marks.changes.size() - sample.marks.new_changes];
    return change.exercise + " " + change.before + " " + change.after + ": " + change.cause;
}

TEST_CASE("a regrade lists the old and the new mark, with the cause") {
    SampleClass sample;
    const auto regrade = [&] {
        sample.grade();
        return first_change(sample);
    };
    sample.hand_in("a", "add", failed(4), "first");
    CHECK(regrade() == "none");
    CHECK(regrade() == "none");
    CHECK_FALSE(fs::exists(sample.out("regrades.csv")));

    sample.hand_in("a", "add", failed(5), "second");
    CHECK(regrade() == "add 4 5: the file changed");
    const std::string spec = "course/exercises/01-add/spec.yaml";
    sample.write(spec, read_file(sample.path(spec)) + "warnings: [leak]\n");
    sample.hand_in("a", "add", failed(6), "second");
    CHECK(regrade() == "add 5 6: the spec changed");
    sample.hand_in("a", "add", failed(7), "second");
    sample.judgements["second"].cause = "the toolkit changed";
    CHECK(regrade() == "add 6 7: the toolkit changed");
    const std::string weights = "exercises: {add: 20, copy: 10}\n";
    sample.set_policy(weights);
    CHECK(regrade() == "add 7 14: the policy's points changed");
    sample.set_overrides("a,add,points,1,Neat\n");
    CHECK(regrade() == "add 14 15: an override changed");
    sample.set_policy(weights + "deadline: 2026-10-02 12:00 Z\nlate: {penalty: 20%}");
    sample.student("a").submitted_at = read_time("2026-10-02 13:00").instant;
    CHECK(regrade() == "total 15 12: the late penalty changed");

    CHECK(regrade() == "none");
    CHECK(read_file(sample.out("regrades.csv"))
              .starts_with("regrade,student,exercise,old,new,cause\n1,a,add,4,5,the file changed\n"
                           "1,a,total,4,5,an exercise's mark changed\n2,a,add,5,6,"));
}

TEST_CASE("a file that arrives or goes is the only cause") {
    SampleClass sample;
    sample.student("a");
    sample.grade();
    sample.hand_in("a", "add", passed());
    sample.grade();
    CHECK(first_change(sample) == "add 0 10: the file changed");
    sample.student("a") = {.id = "a", .assumptions = {unsure_file("add")}};
    sample.grade();
    CHECK(first_change(sample) == "add 10 flagged: the file changed");
}

TEST_CASE("the higher mark is kept over several runs, new weights, an error and a narrowed run") {
    SampleClass sample;
    sample.set_policy("keep_higher: true\nexercises: {add: 10, copy: 10}");
    const auto regrade_with = [&](const ExerciseResult& result) {
        sample.hand_in("a", "add", result);
        sample.grade();
        return sample.cell("a", "add");
    };
    CHECK(regrade_with(failed(7)) == "7");
    CHECK(regrade_with(failed(3)) == "7");
    CHECK(first_change(sample) == "add 7 7: it was judged again; the higher mark is kept, in place of 3");
    CHECK(contains(sample.feedback("a"), "An earlier mark of 7 is kept, in place of 3."));
    CHECK(regrade_with(failed(5)) == "7");
    CHECK(regrade_with(unjudged()).empty());
    sample.only = {"copy"};
    sample.grade();
    sample.only = {};
    sample.set_policy("keep_higher: true\nexercises: {add: 5, copy: 10}");
    CHECK(regrade_with(failed(5)) == "3.5");
    CHECK(regrade_with(passed()) == "5");
    CHECK(regrade_with(untimed()) == "5");
    CHECK(sample.cell("a", "status") == "graded");
}

TEST_CASE("keeping the higher can be chosen after seeing the changes, and an override still decides") {
    SampleClass sample;
    sample.hand_in("a", "add", failed(7));
    sample.set_overrides("a,add,mark,10,Generous\n");
    sample.grade();
    sample.set_overrides("");
    sample.hand_in("a", "add", failed(3));
    sample.grade();
    CHECK(sample.cell("a", "add") == "3");
    sample.set_policy("keep_higher: true");
    sample.grade();
    CHECK(sample.cell("a", "add") == "7");
    sample.set_overrides("a,add,mark,0,Copied\n");
    sample.grade();
    CHECK(sample.cell("a", "add") == "0");
}

TEST_CASE("a run that ends before it publishes loses neither a change nor a kept mark") {
    SampleClass sample;
    sample.set_policy("keep_higher: true");
    sample.hand_in_both("a", failed(7), failed(1));
    sample.grade();
    sample.hand_in_both("a", failed(3), failed(2));
    sample.mark();
    sample.grade();
    CHECK(sample.cell("a", "total") == "9");
    CHECK(read_csv(sample.out("regrades.csv")).rows.size() == 4);
    CHECK(contains(read_file(sample.out("index.html")), "The last regrade: 3 changes"));
}

TEST_CASE(
    "a student who is gone waits for a decision. Then they are listed once, and their page goes, but not the "
    "instructor's files") {
    SampleClass sample;
    sample.set_policy("similarity: true");
    sample.hand_in("a", "add", passed());
    sample.hand_in("b", "add", passed());
    sample.grade();
    sample.write("out/feedback/notes.html", "mine");
    sample.students.erase("b");
    sample.set_policy("");
    CHECK(contains(sample.grade(), "b, total: 10 → flagged"));
    CHECK(contains(sample.holds(), "b: An earlier run graded their work"));
    sample.set_overrides("b,,confirm,,Left the course\n");
    CHECK(contains(sample.grade(), "b, total: flagged → gone"));
    CHECK(sample.notices("override").empty());
    CHECK_FALSE(fs::exists(sample.out("feedback/b.html")));
    CHECK(fs::exists(sample.out("feedback/notes.html")));
    CHECK(std::distance(fs::directory_iterator(sample.out("similarity/add/submissions")), {}) == 2);
    sample.grade();
    CHECK(first_change(sample) == "none");
}

TEST_CASE("a history that cannot be read stops the run, and is left alone") {
    SampleClass sample;
    for (const std::string damaged : {"{\"format\": 1, \"marks\"", "{\"format\": 1}", "[]",
                                      R"({"format": 1, "overrides": {}, "changes": [], "marks": {"a": 1}})"}) {
        sample.write("out/history.json", damaged);
        CHECK(contains(error_of([&] { sample.grade(); }), "history.json is damaged"));
        CHECK(read_file(sample.out("history.json")) == damaged);
    }
    sample.write("out/history.json", R"({"format": 3, "marks": {"a": {"add": 7}}})");
    CHECK(contains(error_of([&] { sample.grade(); }), "has format 3"));
}

TEST_CASE("with keep_higher, handing in again late costs nothing that was earned in time") {
    SampleClass sample;
    const std::string terms = "exercises: [add]\ndeadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}\n";
    const auto total_at = [&](const char* time, const ExerciseResult& result) {
        sample.hand_in("a", "add", result);
        sample.student("a").submitted_at = read_time(time).instant;
        sample.grade();
        return sample.cell("a", "total");
    };
    sample.set_policy(terms);
    CHECK(total_at("2026-10-02 11:00", failed(6)) == "6");
    CHECK(total_at("2026-10-02 13:00", failed(7)) == "4.9");
    sample.set_policy(terms + "keep_higher: true");
    CHECK(total_at("2026-10-02 13:00", failed(7)) == "6");
    CHECK(contains(first_change(sample), "keeping the higher mark was turned on"));
    CHECK(contains(sample.feedback("a"), "The penalty is 1 rather than 2.1"));

    CHECK(total_at("2026-10-02 14:00", passed()) == "7");

    // The same submission, under a mended policy.
    sample.set_policy(replace_all(terms, "30%", "35%") + "keep_higher: true");
    CHECK(total_at("2026-10-02 14:00", passed()) == "6.5");
}

TEST_CASE("with keep_higher, a corrected time is no second submission") {
    SampleClass sample;
    sample.set_policy("exercises: [add]\ndeadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}\nkeep_higher: true");
    sample.hand_in("a", "add", passed());
    sample.student("a").has_typed_time = true;
    for (const char* time : {"2026-10-02 11:00", "2026-10-02 13:00"}) {
        sample.student("a").submitted_at = read_time(time).instant;
        sample.grade();
    }
    CHECK(sample.cell("a", "total") == "7");
    sample.hand_in("a", "add", passed(), "handed in again");
    sample.student("a").submitted_at = read_time("2026-10-03 13:00").instant;
    sample.grade();
    CHECK(sample.cell("a", "total") == "7");
}

TEST_CASE("work that an earlier run graded does not become a zero in silence") {
    SampleClass sample;
    sample.hand_in_both("a", passed(), failed(4));
    sample.hand_in_both("b", passed(), passed());
    sample.hand_in_both("lab-c", passed(), passed());
    sample.grade();
    sample.student("a").files.erase("add");
    sample.student("b") = {.id = "b", .submitted = false};
    sample.students.erase("lab-c");
    sample.student("c").submitted = false;
    for (int run = 0; run < 2; ++run) {
        sample.grade();
        for (const char* id : {"a", "b", "c", "lab-c"}) CHECK(sample.cell(id, "status") == "flagged");
        CHECK(sample.cell("a", "copy") == "4");
        CHECK(contains(sample.holds(), "a, add: An earlier run gave 10 for this exercise"));
    }
    sample.set_overrides("a,add,confirm,,Withdrawn\n");
    sample.grade();
    CHECK(sample.cell("a", "total") == "4");
    sample.set_policy("keep_higher: true");
    sample.grade();
    CHECK(sample.cell("b", "total") == "20");
}

TEST_CASE("another assignment is not graded into the same folder") {
    SampleClass sample;
    sample.hand_in_both("a", passed(), passed());
    const auto refusal = [&](const std::string& policy) {
        sample.set_policy(policy);
        return error_of([&] { sample.grade(); });
    };
    CHECK(refusal("title: Lab 1\nexercises: [add]").empty());
    for (const char* other :
         {"title: Lab 2\nexercises: [add]", "exercises: [copy]", "title: Copying\nexercises: [add, copy]"})
        CHECK(contains(refusal(other), "holds the marks of another assignment: Lab 1, with add."));
    CHECK(sample.cell("a", "total") == "10");
    CHECK(refusal("title: Lab 1 (adding)\nexercises: [add]").empty());
    CHECK(refusal("title: Lab 1 (adding)\nexercises: [add, copy]").empty());
}

TEST_CASE("a student keeps their marks under a new name") {
    SampleClass sample;
    sample.set_policy("keep_higher: true");
    sample.hand_in("old_4021", "add", passed());
    sample.grade();
    sample.students.clear();
    for (const char* id : {"folder_4021", "new_4021"}) sample.hand_in(id, "add", failed(5));
    sample.student("new_4021").identities = {{"canvas", "4021"}};
    CHECK_FALSE(contains(sample.grade(), "gone"));
    CHECK(sample.cell("new_4021", "add") == "10");
    CHECK(sample.cell("folder_4021", "add") == "5");
}

TEST_CASE("a student takes over no marks from a Moodle group that has their number") {
    SampleClass sample;
    sample.set_policy("keep_higher: true");
    for (const char* id : {"Team_A_12", "Student_Old_13"}) sample.hand_in(id, "add", passed());
    sample.grade();
    sample.students.clear();
    for (const std::string number : {"12", "13"}) {
        const std::string id = "Student_New_" + number;
        sample.hand_in(id, "add", failed(5));
        sample.student(id).name = "Student New";
        sample.student(id).identities = {{"moodle", number}};
    }
    sample.grade();
    CHECK(sample.cell("Student_New_12", "add") == "5");
    CHECK(sample.cell("Student_New_13", "add") == "10");
}

TEST_CASE("keeping the higher is no cause of a change while it stays on") {
    SampleClass sample;
    sample.set_policy("keep_higher: true\ndeadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}");
    sample.hand_in("a", "add", passed());
    sample.student("a").punctuality = Punctuality::OnTime;
    sample.grade();
    sample.student("a").submitted_at = read_time("2026-10-02 13:00").instant;
    sample.grade();
    CHECK(first_change(sample) == "total 10 7: the late penalty changed");
}

}  // namespace
}  // namespace cugrade
