// Which cases run with their blocks in another order, and what that proves.
#include "tests/judge/fake_runs.hpp"

namespace cugrade {
namespace {

// Its blocks see each other at line 9. `alter` changes the runs with this purpose.
FakeRuns communicating(
    Purpose purpose = Purpose::Backwards, const std::function<void(Run&)>& alter = [](Run&) {}) {
    FakeRuns fake;
    fake.alter = [=](Run& run) {
        for (Record& record : run.records)
            record.counters.communication = {.in_global = {{"kernel.cu", 9}}, .blocks = record.launches.max_blocks};
        if (run.request.purpose == purpose) alter(run);
    };
    return fake;
}

void spoil_output(Run& run) { run.records.back().mismatches = {wrong_element()}; }

}  // namespace

TEST_CASE("other orders are tried only where blocks can see each other, and in two cases at most") {
    FakeRuns apart;
    CHECK(apart.run().find("backwards") == std::string::npos);
    FakeRuns fake = communicating();
    CHECK(fake.run().starts_with("simulate backwards interleaved"));
    CHECK(fake.runs[1].request.cases.size() == 2);
    CHECK(fake.result().score == apart.result().score);
}

TEST_CASE("an output that is wrong only in another order is one data race, at the line that blocks meet at") {
    for (const Purpose order : {Purpose::Backwards, Purpose::Interleaved}) {
        FakeRuns fake = communicating(order, spoil_output);
        CHECK(fake.run() == (order == Purpose::Backwards ? "simulate backwards" : "simulate backwards interleaved"));
        const ExerciseResult result = fake.result();
        REQUIRE(kinds_in(result) == "data-race");
        CHECK(result.findings[0].where.line == 9);
        CHECK(result.findings[0].title == "the result depends on the order of the blocks");
    }
}

TEST_CASE("an output that is wrong only in the usual order is explained by the order too") {
    const auto kinds_if = [](bool is_always_wrong) {
        FakeRuns fake;
        fake.alter = [&](Run& run) {
            for (Record& record : run.records) {
                record.counters.communication = {.in_global = {{"kernel.cu", 9}}, .blocks = 2};
                if (is_always_wrong || run.request.purpose != Purpose::Backwards) record.mismatches = {wrong_element()};
            }
        };
        fake.run();
        return kinds_in(fake.result());
    };
    CHECK(kinds_if(false) == "data-race wrong-output");
    CHECK(kinds_if(true) == "wrong-output");
}

TEST_CASE("a second bug does not hide a dependence on order") {
    FakeRuns fake = communicating(Purpose::Backwards, spoil_output);
    fake.run();
    FakeRuns worse = communicating(Purpose::Backwards, spoil_output);
    worse.alter = [first = worse.alter](Run& run) {
        first(run);
        if (run.request.purpose == Purpose::Simulate) run.records[2].mismatches = {wrong_element()};
    };
    worse.run();
    CHECK(kinds_in(worse.result()) == "data-race wrong-output");
    CHECK(worse.result().score <= fake.result().score);
}

TEST_CASE("running out of time in another order proves nothing, but a new fault does") {
    const auto kinds_after = [](Kind kind) {
        FakeRuns fake = communicating(Purpose::Backwards, [=](Run& run) { run.records[0] = {{finding_at(kind, 4)}}; });
        fake.run();
        return kinds_in(fake.result());
    };
    CHECK(kinds_after(Kind::Timeout).empty());
    CHECK(kinds_after(Kind::OutOfBounds) == "data-race");
}

TEST_CASE("the races of one cause are one finding, chosen after a build with -G has had its say") {
    const auto race_at = [](int line, const char* cause) {
        Finding race = finding_at(Kind::DataRace, line);
        race.cause_key = cause;
        race.needs_confirming = line == 3;
        return race;
    };
    FakeRuns fake;
    fake.alter = [&](Run& run) {
        if (run.request.purpose == Purpose::Simulate)
            run.records[0].findings = {race_at(3, "one"), race_at(4, "one"), race_at(5, "one"), race_at(9, "other")};
    };
    fake.run();
    const ExerciseResult result = fake.result();
    REQUIRE(kinds_in(result) == "data-race data-race");
    CHECK(result.findings[0].where.line == 4);
    CHECK(result.findings[0].message.ends_with("at line 5."));
    CHECK(result.findings[1].where.line == 9);
}

}  // namespace cugrade
