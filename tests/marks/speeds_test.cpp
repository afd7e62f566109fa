// The tables of speeds, and the aliases.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/marks/speeds.hpp"
#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

// As the student reads it.
std::string alias_of(const FakeClass& fake, const std::string& id) {
    const std::string page = fake.feedback(id);
    return std::string(before(after(page, "<b id=\"alias\">"), "<"));
}

// The cells of the page to post, with each alias replaced by the first student who has it: "1 ann 80 µs 0.80×; ...".
// A bar divides the tables.
std::string posted_tables(const FakeClass& fake) {
    std::string text;
    for (const std::string& line : split(replace_all(read_file(fake.out(kSpeedsFile)), "</td>\n", "</td>"), '\n')) {
        if (line.starts_with("</section>")) text += "|";
        if (!line.starts_with("<tr")) continue;
        std::vector<std::string> cells;
        for (const std::string& piece : split(line, '<')) {
            if (!after(piece, ">").empty()) cells.emplace_back(after(piece, ">"));
        }
        text += join(cells, " ") + ";";
    }
    for (const StudentMarks& marked : fake.marks.students)
        text = replace_all(text, alias_of(fake, marked.student.id), marked.student.id);
    return text;
}

TEST_CASE("speeds: only right code is ranked, and estimates and each GPU have a table of their own") {
    FakeClass fake;
    ExerciseResult slow = estimated(43.21);
    slow.verdict = Verdict::Slow;
    ExerciseResult leaking = estimated(0.1);
    leaking.verdict = Verdict::Fail;
    ExerciseResult disturbed = passed(0.2);
    disturbed.timing->advisory = "another process used the GPU";
    disturbed.estimate = estimated(0.8).estimate;
    ExerciseResult timed = passed(1.25);
    timed.timing->tuned_us = 60;
    timed.estimate = estimated(0.3).estimate;
    ExerciseResult elsewhere = passed(0.9);
    elsewhere.timing->device = "B card";
    fake.set_policy("timing: {counted: false}");
    for (const auto& [id, result] : std::map<std::string, ExerciseResult>{{"ann", slow},
                                                                          {"bob", leaking},
                                                                          {"cy", disturbed},
                                                                          {"di", timed},
                                                                          {"ed", elsewhere},
                                                                          {"flo", passed(0.7)}})
        fake.hand_in(id, "add", result);
    fake.grade();
    CHECK(posted_tables(fake) ==
          "tuned.cu 60.0 µs 0.60×;1 flo 70.0 µs 0.70×;the reference 100.0 µs 1.00×;2 di 125.0 µs 1.25×;|"
          "1 ed 90.0 µs 0.90×;the reference 100.0 µs 1.00×;|"
          "tuned.cu 50 µs 0.50×;1 cy 80 µs 0.80×;the reference 100 µs 1.0×;2 ann 4.3 ms 43×;|");
    CHECK(contains(fake.feedback("ann"), "Estimate: about 4.3 ms on an H100, 43 times the reference's 100 µs."));
    CHECK(contains(fake.feedback("ann"), "bound by how fast blocks start. The tuned answer takes about 50 µs."));
    CHECK(contains(fake.feedback("cy"), "Estimate: about 80 µs"));
    CHECK_FALSE(contains(fake.feedback("di"), "Estimate"));
}

TEST_CASE("speeds: those who show the same figures share a place, in the order of their aliases") {
    FakeClass fake;
    for (int number = 10; number < 40; ++number)
        fake.hand_in(fmt::format("s{}", number), "add", estimated(1 + number * 1e-4));
    fake.hand_in("last", "add", estimated(2));
    fake.grade();
    std::map<std::string, std::string> by_alias;
    for (const auto& [id, student] : fake.students) by_alias[alias_of(fake, id)] = id;
    REQUIRE(by_alias.size() == 31);
    std::string expected = "tuned.cu 50 µs 0.50×;the reference 100 µs 1.0×;";
    std::vector<std::string> order;
    for (const auto& [alias, id] : by_alias) {
        if (id != "last") expected += "1 " + order.emplace_back(id) + " 100 µs 1.0×;";
    }
    CHECK(posted_tables(fake) == expected + "31 last 200 µs 2.0×;|");
    CHECK_FALSE(std::ranges::is_sorted(order));
}

TEST_CASE("speeds: an alias lasts through regrades and a new name, and does not follow from the seed") {
    const auto aliases_in = [](FakeClass& fake) {
        fake.set_policy("seed: 1");
        fake.grade();
        return alias_of(fake, "bob") + alias_of(fake, "cy") + alias_of(fake, fake.students.rbegin()->first);
    };
    FakeClass fake;
    FakeClass twin;
    for (FakeClass* one : {&fake, &twin}) {
        for (const char* id : {"bob", "cy", "old_41"}) one->hand_in(id, "add", estimated(1));
    }
    const std::string first = aliases_in(fake);
    CHECK(aliases_in(twin) != first);

    fake.hand_in("ann", "add", estimated(3));
    fake.hand_in("bob", "add", failed(2), "worse");
    fake.students.erase("old_41");
    fake.hand_in("new_41", "add", estimated(1));
    fake.student("new_41").identities["canvas"] = "41";
    CHECK(aliases_in(fake) == first);
}

TEST_CASE("speeds: a history from before aliases opens, and keeps its marks") {
    FakeClass fake;
    fake.set_policy("keep_higher: true");
    fake.hand_in_both("ann", passed(), passed());
    fake.grade();
    Json history = Json::parse(read_file(fake.out("history.json")));
    REQUIRE(history.erase("group_aliases") + history["students"]["ann"].erase("alias") == 2);
    // The format has to come before the students.
    nlohmann::ordered_json old = {{"format", 2}};
    old.update(nlohmann::ordered_json::parse(history.dump()));
    write_file(fake.out("history.json"), old.dump());
    fake.hand_in("ann", "add", failed(2), "worse");
    fake.grade();
    CHECK(fake.cell("ann", "total") == "20");
    CHECK(posted_tables(fake) == "the reference 100.0 µs 1.00×;1 ann 110.0 µs 1.10×;|");
}

TEST_CASE("speeds: a group is one row, and a member with another file has a row and an alias of their own") {
    FakeClass fake;
    for (const char* id : {"ann", "bob", "cy"}) {
        fake.hand_in(id, "add", estimated(0.7), "shared");
        fake.student(id).group = "Team <1>";
    }
    fake.hand_in("di", "add", estimated(0.7), "shared");
    fake.hand_in("ed", "add", estimated(3));
    fake.grade();
    const std::string of_group = alias_of(fake, "ann");
    CHECK(alias_of(fake, "cy") == of_group);
    CHECK(alias_of(fake, "di") != of_group);
    CHECK(contains(posted_tables(fake), "3 ed 300 µs"));

    fake.hand_in("ann", "add", estimated(2), "her own");
    fake.students.erase("di");
    fake.grade();
    CHECK(alias_of(fake, "bob") == of_group);
    CHECK(posted_tables(fake) ==
          "tuned.cu 50 µs 0.50×;1 bob 70 µs 0.70×;the reference 100 µs 1.0×;2 ann 200 µs 2.0×;3 ed 300 µs 3.0×;|");
}

TEST_CASE("speeds: work that is in doubt, excused or set to zero is left out") {
    FakeClass fake;
    for (const char* id : {"doubt", "excused", "gone", "listed", "zero", "zero-total"})
        fake.hand_in(id, "add", passed(2));
    fake.student("doubt").assumptions = {unsure_file("add")};
    fake.student("doubt").assumptions[0].others = {{.files = {{"add", fake.other_file("other", failed(1))}}}};
    fake.set_overrides(
        "excused,add,excused,,Ill\ngone,,excused,,Left\nzero,add,mark,0,Copied\nzero-total,,mark,0,Copied\n"
        "listed,add,points,-1,Style\n");
    fake.hand_in("zero", "copy", failed(5));
    fake.grade();
    REQUIRE(contains(fake.holds(), "doubt"));
    CHECK(posted_tables(fake) == "the reference 100.0 µs 1.00×;1 listed 200.0 µs 2.00×;|");
}

TEST_CASE("speeds: the page to post has nothing of a student but the alias") {
    FakeClass fake;
    for (const std::string id : {"student-one", "student-two"}) {
        fake.hand_in(id, "add", estimated(2), "int of_" + id);
        fake.student(id).name = "Name of " + id;
        fake.student(id).group = "Team " + id;
    }
    fake.grade();
    const std::string page = read_file(fake.out(kSpeedsFile));
    for (const char* secret : {"student-", "Name of", "Team", "add.cu", "kernel.cu", "href", "<script", "int of_"})
        CHECK_FALSE(contains(page, secret));
    CHECK_FALSE(contains(fake.feedback("student-one"), alias_of(fake, "student-two")));
    CHECK(contains(read_file(fake.out("index.html")), "So few handed in"));
    fake.hand_in("student-three", "add", failed(1));
    fake.grade();
    CHECK_FALSE(contains(read_file(fake.out("index.html")), "So few handed in"));
}

TEST_CASE("speeds: a page that is out of date is removed, and a file of the instructor's is not replaced") {
    FakeClass fake;
    fake.hand_in("ann", "add", estimated(2));
    CHECK(contains(fake.grade(), kSpeedsFile));
    fake.hand_in("ann", "add", failed(2), "worse");
    CHECK_FALSE(contains(fake.grade(), kSpeedsFile));
    CHECK_FALSE(fs::exists(fake.out(kSpeedsFile)));
    write_file(fake.out(kSpeedsFile), "mine");
    CHECK(contains(error_of([&] { fake.grade(); }), "is a file of yours"));
    CHECK(read_file(fake.out(kSpeedsFile)) == "mine");
}

}  // namespace
}  // namespace cugrade
