// An assumption holds a total back exactly where another reading would change it, until an override decides.
#include <doctest/doctest.h>

#include "harness/base/text.hpp"
#include "tests/marks/sample_class.hpp"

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
    SampleClass sample;
    for (const Row& row : rows) {
        const std::string id = "s" + std::to_string(&row - rows);
        sample.hand_in_both(id, row.own == 10 ? passed() : failed(row.own), passed());
        std::vector<Reading> others;
        if (row.other) others = {{{{"add", sample.other_file(id + ".cu", failed(*row.other))}}}};
        sample.student(id).assumptions = {choice_of(row.holds_on, others)};
    }
    sample.grade();
    for (const Row& row : rows) {
        const std::string id = "s" + std::to_string(&row - rows);
        INFO(id);
        CHECK(sample.cell(id, "total") == (row.holds ? "" : points_text(row.own + 10)));
        CHECK(sample.cell(id, "add").empty() == row.holds);
        CHECK(sample.cell(id, "copy") == "10");
        CHECK(contains("\n" + sample.holds(), "\n" + id + ", add: ") == row.holds);
    }
}

TEST_CASE("the line says what each file earns, and the row that it shows decides") {
    SampleClass sample;
    sample.set_policy("exercises: [add]\nkeep_higher: true");
    sample.hand_in("a", "add", failed(7));
    sample.student("a").assumptions = {
        choice_of(HoldsOn::AnyChange, {{{{"add", sample.other_file("lab.zip/b.cu", failed(4))}}}})};
    sample.grade();
    CHECK(sample.holds() ==
          "a, add: Two files. Graded to compare: lab.zip/b.cu earns 4, against 7 for add.cu. To choose, add an "
          "override such as "
          "`a,add,file,lab.zip/b.cu,REASON`. To give a zero, add the override `a,add,confirm,,REASON`.\n");
    CHECK_FALSE(contains(sample.feedback("a"), "c[i]"));
    // The 7 was a guess, so it is not kept.
    sample.set_overrides("a,add,file,lab.zip/b.cu,REASON\n");
    sample.grade();
    CHECK(sample.cell("a", "total") == "4");
}

TEST_CASE("a confirmation is for the question that was asked") {
    SampleClass sample;
    sample.set_policy("exercises: [add]");
    sample.hand_in("a", "add", failed(4));
    const auto total_beside = [&](const std::string& name) {
        sample.student("a").assumptions = {choice_of(HoldsOn::Gain, {{{{"add", sample.other_file(name, passed())}}}})};
        sample.grade();
        return sample.cell("a", "total");
    };
    CHECK(total_beside("first.cu").empty());
    sample.set_overrides("a,add,confirm,,Only the named file counts\n");
    for (int run = 0; run < 2; ++run) CHECK(total_beside("first.cu") == "4");
    for (int run = 0; run < 2; ++run) CHECK(total_beside("second.cu").empty());
    CHECK(contains(sample.holds(), "overrides.csv:2 was for other work or another question"));
    sample.set_overrides("a,add,confirm,,Only the named file counts; I have seen the second\n");
    CHECK(total_beside("second.cu") == "4");
}

TEST_CASE("a late commit holds a total only if it earns more after its penalty, and is then graded with that") {
    SampleClass sample;
    sample.set_policy("deadline: 2026-10-02 12:00 Z\nlate: {penalty: 30%}");
    for (const auto& [id, time] : {std::pair("soon", "03 11:00"), {"later", "04 11:00"}}) {
        sample.hand_in_both(id, failed(4), failed(5));
        sample.student(id).submitted_at = on_october("01 09:00");
        const Reading commit{
            {{"add", sample.other_file("add2.cu", passed())}, {"copy", sample.other_file("copy2.cu", passed())}},
            "clone@abc",
            "abc",
            on_october(time)};
        sample.student(id).assumptions = {{.kind = "commit", .holds_on = HoldsOn::Gain, .others = {commit}}};
    }
    sample.grade();
    CHECK(sample.cell("later", "total") == "9");
    CHECK(sample.cell("soon", "total").empty());
    CHECK(contains(sample.holds(),
                   "its late penalty would be 30%. To grade it, add the override `soon,,file,clone@abc,REASON`."));
    sample.set_overrides("soon,,file,clone@abc,Late work\n");
    for (int run = 0; run < 2; ++run) {
        sample.grade();
        CHECK(sample.cell("soon", "total") == "14");
    }
}

TEST_CASE("a time that is not sure holds a total only if the penalty depends on it") {
    SampleClass sample;
    sample.set_policy("exercises: [add]\ndeadline: 2026-10-02 23:59 Z\nlate: {penalty: 10%, grace: 15 minutes}");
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
        sample.student(student.id) = student;
        sample.hand_in(student.id, "add", passed());
    }
    sample.hand_in("zero", "add", failed(0));
    sample.grade();
    for (const auto& row : rows) CHECK_MESSAGE(sample.cell(row.first.id, "total") == row.second, row.first.id);
    CHECK(sample.cell("no-time", "add") == "10");
    CHECK(sample.cell("zero", "total") == "0");

    sample.set_overrides(
        "no-time,,time,On time,x\nmarked-late,,time,2026-10-04 "
        "12:00,x\nsaid-on-time,,confirm,,x\nnext-day,,confirm,,x\n");
    sample.grade();
    CHECK(sample.cell("no-time", "total") == "10");
    CHECK(sample.cell("marked-late", "total") == "8");
    CHECK(sample.cell("said-on-time", "total") == "9");
    CHECK(sample.cell("next-day", "total").empty());
}

TEST_CASE("with no penalty, or one that is the same however late, no time is needed") {
    SampleClass sample;
    sample.hand_in("a", "add", passed());
    sample.student("a").punctuality = Punctuality::Late;
    for (const auto& [late, total] : {std::pair("", "10"), {"late: {penalty: 20%, cap: 20%}", "8"}}) {
        sample.set_policy(std::string("exercises: [add]\ndeadline: 2026-10-02 12:00 Z\n") + late);
        sample.grade();
        CHECK(sample.cell("a", "total") == total);
        CHECK(sample.cell("a", "flags") == "late");
    }
}

TEST_CASE("no zero is given while an extension lasts") {
    SampleClass sample;
    sample.set_policy("deadline: 2020-10-02 12:00 Z\nextensions: {a: 2099-01-01, b: 2099-01-01, c: 1 day}");
    sample.hand_in_both("a", passed(), failed(4));
    for (const char* id : {"b", "c"}) sample.student(id).submitted = false;
    sample.grade();
    CHECK(sample.cell("a", "total") == "14");
    CHECK(sample.cell("b", "total").empty());
    CHECK(sample.cell("c", "total") == "0");
}

TEST_CASE("an extension that may be theirs holds the total of a late student") {
    SampleClass sample;
    const std::string terms = "deadline: 2026-10-02 12:00 Z\nlate: {penalty: 10%}\n";
    for (const std::string id : {"a", "b", "c", "d"}) {
        sample.hand_in_both(id, passed(), passed());
        sample.student(id).submitted_at = on_october(id == "d" ? "01 10:00" : "03 10:00");
    }
    sample.student("a").group = sample.student("b").group = "Pair";
    const auto totals = [&](const std::string& extensions) {
        sample.set_policy(terms + "extensions: " + extensions);
        sample.grade();
        return join({sample.cell("a", "total"), sample.cell("b", "total"), sample.cell("c", "total"),
                     sample.cell("d", "total")},
                    ",");
    };
    CHECK(totals("{a: 2 days}") == "20,,18,20");
    CHECK(contains(sample.holds(), "b: They lose 10% for lateness, but a of their group has an extension."));
    CHECK(totals("{Pair: 2 days, cc: 1 day}") == "20,20,,20");
    CHECK(contains(sample.holds(), "The extension for `cc` could be for any student who is late."));
}

}  // namespace
}  // namespace cugrade
