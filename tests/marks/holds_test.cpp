// An assumption holds a total back exactly where another reading would change it, until an override decides.
#include <doctest/doctest.h>

#include "harness/base/text.hpp"
#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

Assumption choice_of(HoldsOn holds_on, std::vector<Reading> others) {
    Assumption assumption = unsure_file("add");
    assumption.holds_on = holds_on;
    assumption.others = std::move(others);
    return assumption;
}

Instant on_october(const std::string& time) { return read_time("2026-10-" + time).instant; }

TEST_CASE("another file holds a total only if it matters") {
    struct Row {
        HoldsOn holds_on;
        double own;
        std::optional<double> other;  // Nothing if it cannot be graded.
        bool holds;
    };
    const Row rows[] = {
        {HoldsOn::AnyChange, 4, 4, false}, {HoldsOn::AnyChange, 4, 3, true}, {HoldsOn::AnyChange, 10, {}, true},
        {HoldsOn::Gain, 4, 3, false},      {HoldsOn::Gain, 4, 5, true},      {HoldsOn::Gain, 4, {}, true},
        {HoldsOn::Gain, 10, {}, false},    {HoldsOn::Zero, 4, 5, false},     {HoldsOn::Zero, 0, 5, true},
        {HoldsOn::Zero, 0, 0, false},      {HoldsOn::Zero, 0, {}, true},     {HoldsOn::Zero, 4, {}, false}};
    FakeClass fake;
    for (const Row& row : rows) {
        const std::string id = "s" + std::to_string(&row - rows);
        fake.hand_in_both(id, row.own == 10 ? passed() : failed(row.own), passed());
        std::vector<Reading> others;
        if (row.other) others = {{{{"add", fake.other_file(id + ".cu", failed(*row.other))}}}};
        fake.student(id).assumptions = {choice_of(row.holds_on, others)};
    }
    fake.grade();
    for (const Row& row : rows) {
        const std::string id = "s" + std::to_string(&row - rows);
        INFO(id);
        CHECK(fake.cell(id, "total") == (row.holds ? "" : points_text(row.own + 10)));
        CHECK(fake.cell(id, "add").empty() == row.holds);
        CHECK(fake.cell(id, "copy") == "10");
        CHECK(contains("\n" + fake.holds(), "\n" + id + ", add: ") == row.holds);
    }
}

TEST_CASE("the line says what each file earns, and the row that it shows decides") {
    FakeClass fake;
    fake.set_policy("exercises: [add]\nkeep_higher: true");
    fake.hand_in("a", "add", failed(7));
    fake.student("a").assumptions = {
        choice_of(HoldsOn::AnyChange, {{{{"add", fake.other_file("lab.zip/b.cu", failed(4))}}}})};
    fake.grade();
    CHECK(fake.holds() ==
          "a, add: Two files. Graded to compare: lab.zip/b.cu earns 4, against 7 for add.cu. To choose, add an "
          "override such as "
          "`a,add,file,lab.zip/b.cu,REASON`. To give a zero, add the override `a,add,confirm,,REASON`.\n");
    CHECK_FALSE(contains(fake.feedback("a"), "c[i]"));
    // The 7 was a guess, so it is not kept.
    fake.set_overrides("a,add,file,lab.zip/b.cu,REASON\n");
    fake.grade();
    CHECK(fake.cell("a", "total") == "4");
}

TEST_CASE("a confirmation is for the question that was asked") {
    FakeClass fake;
    fake.set_policy("exercises: [add]");
    fake.hand_in("a", "add", failed(4));
    const auto total_beside = [&](const std::string& name) {
        fake.student("a").assumptions = {choice_of(HoldsOn::Gain, {{{{"add", fake.other_file(name, passed())}}}})};
        fake.grade();
        return fake.cell("a", "total");
    };
    CHECK(total_beside("first.cu").empty());
    fake.set_overrides("a,add,confirm,,Only the named file counts\n");
    for (int run = 0; run < 2; ++run) CHECK(total_beside("first.cu") == "4");
    for (int run = 0; run < 2; ++run) CHECK(total_beside("second.cu").empty());
    CHECK(contains(fake.holds(), "overrides.csv:2 was for other work or another question"));
    fake.set_overrides("a,add,confirm,,Only the named file counts; I have seen the second\n");
    CHECK(total_beside("second.cu") == "4");
}

TEST_CASE("a late commit holds a total only if it earns more after its penalty, and is then graded with that") {
    FakeClass fake;
    fake.set_policy("deadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}");
    for (const auto& [id, time] : {std::pair("soon", "03 11:00"), {"later", "04 11:00"}}) {
        fake.hand_in_both(id, failed(4), failed(5));
        fake.student(id).submitted_at = on_october("01 09:00");
        const Reading commit{
            {{"add", fake.other_file("add2.cu", passed())}, {"copy", fake.other_file("copy2.cu", passed())}},
            "clone@abc",
            "abc",
            on_october(time)};
        fake.student(id).assumptions = {{.kind = "commit", .holds_on = HoldsOn::Gain, .others = {commit}}};
    }
    fake.grade();
    CHECK(fake.cell("later", "total") == "9");
    CHECK(fake.cell("soon", "total").empty());
    CHECK(contains(fake.holds(),
                   "The late penalty is 0% for the work that was graded, but would be 30% for clone@abc. To grade it, "
                   "add the override `soon,,file,clone@abc,REASON`."));
    fake.set_overrides("soon,,file,clone@abc,Late work\n");
    for (int run = 0; run < 2; ++run) {
        fake.grade();
        CHECK(fake.cell("soon", "total") == "14");
    }
}

TEST_CASE("a time that is not sure holds a total only if the penalty depends on it") {
    FakeClass fake;
    fake.set_policy("exercises: [add]\ndeadline: 2026-10-02 23:59 Z\nlate: {penalty: 10%, grace: 15 minutes}");
    const std::pair<Student, std::string> rows[] = {
        {{.id = "no-time"}, ""},
        {{.id = "marked-late", .punctuality = Punctuality::Late}, ""},
        {{.id = "marked-on-time", .punctuality = Punctuality::OnTime}, "10"},
        {{.id = "that-day", .submitted_at = on_october("02"), .has_date_only = true}, "10"},
        {{.id = "next-day", .submitted_at = on_october("03"), .has_date_only = true}, ""},
        {{.id = "agrees", .submitted_at = on_october("03 12:00"), .punctuality = Punctuality::Late}, "9"},
        {{.id = "said-late", .submitted_at = on_october("01 12:00"), .punctuality = Punctuality::Late}, ""},
        {{.id = "said-on-time", .submitted_at = on_october("03 12:00"), .punctuality = Punctuality::OnTime}, ""},
        {{.id = "extended", .submitted_at = on_october("03 12:00"), .extended_until = on_october("04")}, "10"},
        {{.id = "perhaps", .submitted_at = on_october("03 12:00"), .may_have_extension = true}, ""}};
    for (const auto& [student, total] : rows) {
        fake.student(student.id) = student;
        fake.hand_in(student.id, "add", passed());
    }
    fake.hand_in("zero", "add", failed(0));
    fake.grade();
    for (const auto& row : rows) CHECK_MESSAGE(fake.cell(row.first.id, "total") == row.second, row.first.id);
    CHECK(fake.cell("no-time", "add") == "10");
    CHECK(fake.cell("zero", "total") == "0");

    fake.set_overrides(
        "no-time,,time,On time,x\nmarked-late,,time,2026-10-04 "
        "12:00,x\nsaid-on-time,,confirm,,x\nnext-day,,confirm,,x\n");
    fake.grade();
    CHECK(fake.cell("no-time", "total") == "10");
    CHECK(fake.cell("marked-late", "total") == "8");
    CHECK(fake.cell("said-on-time", "total") == "9");
    CHECK(fake.cell("next-day", "total").empty());
}

TEST_CASE("with no penalty, or one that is the same however late, no time is needed") {
    FakeClass fake;
    fake.hand_in("a", "add", passed());
    fake.student("a").punctuality = Punctuality::Late;
    for (const auto& [late, total] : {std::pair("", "10"), {"late: {penalty: 20%, cap: 20%}", "8"}}) {
        fake.set_policy(std::string("exercises: [add]\ndeadline: 2026-10-02 12:00 Z\n") + late);
        fake.grade();
        CHECK(fake.cell("a", "total") == total);
        CHECK(fake.cell("a", "flags") == "late");
    }
}

TEST_CASE("no zero is given while an extension lasts") {
    FakeClass fake;
    fake.set_policy("deadline: 2020-10-02 12:00 Z\nextensions: {a: 2099-01-01, b: 2099-01-01, c: 1 day}");
    fake.hand_in_both("a", passed(), failed(4));
    for (const char* id : {"b", "c"}) fake.student(id).submitted = false;
    fake.grade();
    CHECK(fake.cell("a", "total") == "14");
    CHECK(fake.cell("b", "total").empty());
    CHECK(fake.cell("c", "total") == "0");
}

TEST_CASE("an extension that may be theirs holds the total of a late student") {
    FakeClass fake;
    const std::string terms = "deadline: 2026-10-02 12:00 Z\nlate: {penalty: 10%}\n";
    for (const std::string id : {"a", "b", "c", "d"}) {
        fake.hand_in_both(id, passed(), passed());
        fake.student(id).submitted_at = on_october(id == "d" ? "01 10:00" : "03 10:00");
    }
    fake.student("a").group = fake.student("b").group = "Pair";
    const auto totals = [&](const std::string& extensions) {
        fake.set_policy(terms + "extensions: " + extensions);
        fake.grade();
        return join(
            {fake.cell("a", "total"), fake.cell("b", "total"), fake.cell("c", "total"), fake.cell("d", "total")}, ",");
    };
    CHECK(totals("{a: 2 days}") == "20,,18,20");
    CHECK(contains(fake.holds(), "b: They lose 10% for lateness, but a of their group has an extension."));
    CHECK(totals("{Pair: 2 days, cc: 1 day}") == "20,20,,20");
    CHECK(contains(fake.holds(), "The extension for `cc` could be for any student who is late."));
}

TEST_CASE("no decision is asked for a student whom the gradebook excuses") {
    FakeClass fake;
    fake.set_policy("exercises: [add]\ndeadline: 2026-10-02 12:00 Z\nlate: {penalty: 10%}");
    fake.set_gradebook("Student,ID,Section,Lab\nPoints Possible,,,20\nOne,1,A,EX\nTwo,2,A,\n");
    for (const char* id : {"1", "2"}) fake.hand_in(id, "add", passed());
    fake.grade();
    CHECK(fake.cell("1", "status") == "excused");
    CHECK(fake.holds().starts_with("2: "));
    CHECK(read_file(fake.out("upload/canvas.csv")).ends_with(",20\n"));
}

}  // namespace
}  // namespace cugrade
