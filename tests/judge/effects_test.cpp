// One cause gives one finding, with a hint that fits that cause or with none.
#include "grader/judge/effects.hpp"

#include "tests/judge/fake_evidence.hpp"

namespace cugrade {

TEST_CASE("a bad output is left out only where a cause explains it") {
    FakeEvidence fake;
    fake.find(1, finding_at(Kind::InvalidLaunch, 9));
    fake.record(1).mismatches = {{.argument = "c", .unwritten = {1, 0, 0}}};
    fake.find(33, finding_at(Kind::OutOfBounds, 5));
    fake.answer_wrongly(33);
    CHECK(kinds_in(fake.result()) == "invalid-launch out-of-bounds");
    CHECK(fake.result().effects.size() == 2);

    fake.find(1000, finding_at(Kind::DataRace, 5, Severity::Warning));
    fake.answer_wrongly(1000);
    REQUIRE(kinds_in(fake.result()) == "invalid-launch out-of-bounds wrong-output data-race?");
    CHECK(fake.result().findings[2].case_name == "n=1000");
}

TEST_CASE("a grid that is rounded down is one finding, although small and larger cases show it differently") {
    FakeEvidence fake;
    fake.find(1, finding_at(Kind::InvalidLaunch, 9));
    fake.record(1).launches.first = {{.kernel = "add", .grid = {0, 1, 1}, .block = {256, 1, 1}}};
    fake.record(1000).launches.first = {{.kernel = "add", .grid = {3, 1, 1}, .block = {256, 1, 1}, .ran = true}};
    fake.record(1000).mismatches = {{.argument = "c", .unwritten = {232, 768, 999}}};
    CHECK(kinds_in(fake.result()) == "invalid-launch");
    const double score = fake.result().score;

    fake.record(1000).launches.first[0].kernel = "another";
    CHECK(kinds_in(fake.result()) == "invalid-launch unwritten-output");
    CHECK(fake.result().score == score);
}

TEST_CASE("a kernel's use of the pointer from a failed allocation is one error, which leads with the allocation") {
    Finding allocation = finding_at(Kind::InvalidApiCall, 20, Severity::Warning);
    allocation.has_bad_size = true;
    Finding access = finding_at(Kind::OutOfBounds, 5);
    const std::vector<Finding> causes = without_effects({allocation, access});
    REQUIRE(causes.size() == 1);
    CHECK(causes[0].severity == Severity::Error);
    CHECK(causes[0].where.line == 20);
    CHECK(causes[0].related.line == 5);

    access.element = 250;
    CHECK(without_effects({allocation, access}).size() == 2);
}

TEST_CASE("leaving after an error is its effect, but another crash is not") {
    FakeEvidence fake;
    fake.cut_short(33, Kind::Crash);
    fake.find(33, finding_at(Kind::OutOfBounds, 5));
    CHECK(kinds_in(fake.result()) == "out-of-bounds crash");
    fake.record(33).findings[0].is_quitting = true;
    CHECK(kinds_in(fake.result()) == "out-of-bounds");
}

TEST_CASE("a read that comes before the write of a race is shown and charged once") {
    FakeEvidence fake;
    Finding race = finding_at(Kind::DataRace, 7);
    race.related = {"kernel.cu", 8};
    fake.find(33, race);
    fake.find(33, finding_at(Kind::UninitializedRead, 8));
    CHECK(kinds_in(fake.result()) == "data-race");
    CHECK(fake.result().score == 7 - 2);
    fake.find(33, finding_at(Kind::UninitializedRead, 3));
    CHECK(kinds_in(fake.result()) == "data-race uninitialized-read");
    CHECK(fake.result().score == 7 - 2 - 2);
}

TEST_CASE("the same threads that overrun on several lines are one finding") {
    FakeEvidence fake;
    for (const auto& [line, threads] : {std::pair(5, 223), {6, 223}, {7, 1}}) {
        Finding finding = finding_at(Kind::OutOfBounds, line);
        finding.threads = threads;
        fake.find(33, finding);
    }
    REQUIRE(kinds_in(fake.result()) == "out-of-bounds out-of-bounds");
    CHECK(fake.result().findings[0].message.ends_with("The same problem shows at line 6."));
}

TEST_CASE("each deduction has a finding that the student can see") {
    FakeEvidence fake;
    fake.find(33, finding_at(Kind::InvalidApiCall, 9));
    fake.find(33, finding_at(Kind::UninitializedRead, 5));
    CHECK(kinds_in(fake.result()) == "invalid-api-call uninitialized-read");
    for (const int n : {256, 1000}) fake.find(n, finding_at(Kind::OutOfBounds, 5));
    CHECK(kinds_in(fake.result()) == "invalid-api-call out-of-bounds");
}

TEST_CASE("a hint follows the cause, and there is none if that is unknown") {
    FakeEvidence fake;
    const auto hint = [&] { return fake.result().findings.at(0).hint; };
    const auto overrun = [&](int n, int64_t element, uint64_t threads) {
        Finding finding = finding_at(Kind::OutOfBounds, 5);
        finding.buffer = "a";
        finding.element = element;
        finding.threads = threads;
        fake.record(n).findings = {finding};
        return hint();
    };
    const auto cover = [&](uint32_t blocks, uint32_t threads, uint64_t written) {
        fake.record(1000).launches = {};
        fake.record(1000).launches.add({"copy", {blocks, 1, 1}, {threads, 1, 1}, true});
        fake.record(1000).mismatches = {{.argument = "c", .unwritten = {1000 - written, written, 999}}};
        return hint();
    };
    SUBCASE("out of bounds") {
        CHECK(overrun(1000, 1000, 24).ends_with("spare threads. What should they do?"));
        CHECK(overrun(1000, 1000, 1).starts_with("only one thread goes too far"));
        CHECK(overrun(1000, -1, 1).starts_with("that index is below 0"));
        CHECK(overrun(1000, 2000, 500).starts_with("this happens only when the launch has more threads"));
        CHECK(overrun(256, 2000, 100).starts_with("this happens even with exactly one thread"));
    }
    SUBCASE("unwritten") {
        CHECK(cover(3, 256, 768).starts_with("the grid ends before the last elements"));
        CHECK(cover(2, 256, 512).ends_with("How many does this size need?"));
        CHECK(cover(4, 256, 256).ends_with("which block it is in?"));
        CHECK(cover(4, 256, 999).starts_with("there is a thread for each element"));
        CHECK(cover(1, 256, 999).empty());
    }
    SUBCASE("wrong") {
        fake.answer_wrongly(5000);
        CHECK(hint().starts_with("all smaller cases pass"));
        fake.answer_wrongly(33);
        CHECK(hint().starts_with("the cases with regular sizes pass"));
        fake.answer_wrongly(256);
        CHECK(hint().empty());
    }
}

}  // namespace cugrade
