// The rules of a spec: when one counts as broken, what is said, and what it costs.
#include "tests/judge/fake_evidence.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kSharedRule = "rules: [{measure: shared_load_bytes, at_least: n, says: Use a tile.}]";

Mismatch unwritten_element() { return {.argument = "c", .unwritten = {1, 0, 0}}; }

void refuse_the_launch(Record& record) {
    record = {.findings = {finding_at(Kind::InvalidLaunch, 9)}, .returned = true, .mismatches = {unwritten_element()}};
}

}  // namespace

TEST_CASE("a broken rule fails, reads as a rule, and names the launch that breaks it") {
    FakeEvidence fake(copy_spec_with("rules: [{measure: blocks, at_most: 2, cases: all, says: Use two blocks.}]"));
    LaunchLog& log = fake.record(1000).launches = {};
    for (uint32_t line = 1; line <= 40; ++line)
        log.add({"copy", {line == 30 ? 4U : 1U, 2, 1}, {line, 1, 1}, true, {"kernel.cu", static_cast<int>(line)}});
    const ExerciseResult result = fake.result();
    CHECK(result.verdict == Verdict::Fail);
    CHECK(result.score == 7 - 2);
    REQUIRE(kinds_in(result) == "broken-rule broken-rule");
    CHECK(result.findings[0].case_name == "n=1000");
    CHECK(result.findings[0].where.line == 30);
    CHECK(result.findings[0].message ==
          "Rule: Use two blocks.\nBlocks in the largest launch: 8; the rule allows at most 2.\n"
          "The launch was copy<<<dim3(4, 2), 30>>>.");
    CHECK(log.largest.size() == 2);
}

TEST_CASE("a rule about one buffer names the line that loads it, and a line that breaks two rules is one finding") {
    FakeEvidence fake(copy_spec_with(
        "rules: [{measure: constant_load_bytes, at_least: 4}, {measure: global_load_bytes, of: a, at_most: 4}]"));
    fake.record(kCountedSize).counters.bytes_loaded_from = {{"a", 8}};
    fake.record(kCountedSize).counters.main_loader = {{"a", {"kernel.cu", 4}}};
    const ExerciseResult result = fake.result();
    REQUIRE(kinds_in(result) == "broken-rule");
    CHECK(result.findings[0].where.line == 4);
    CHECK(result.findings[0].message ==
          "The kernels load 0 bytes from constant memory; the rule asks for at least 4.\n"
          "The kernels load 8 bytes from global memory through a; the rule allows at most 4.");
}

TEST_CASE("the dearest broken rule sets the one deduction") {
    const auto score_with = [](const std::string& first_rule) {
        return FakeEvidence(copy_spec_with("deductions: {broken-rule: 1}\nrules: [{measure: blocks, " + first_rule +
                                           ", deduction: 3}, {measure: shared_load_bytes, at_least: n}]"))
            .result()
            .score;
    };
    CHECK(score_with("at_most: 2") == 7 - 3);
    CHECK(score_with("at_most: 8") == 7 - 1);
}

TEST_CASE("a broken rule is found whether or not the output is right") {
    for (const std::string_view rules : {kSharedRule, {"rules: [{measure: global_load_bytes, at_most: n}]"}}) {
        FakeEvidence fake(copy_spec_with(rules));
        for (CaseRun& run : fake.evidence.runs) run.record.mismatches = {wrong_element()};
        CHECK(kinds_in(fake.result()) == "broken-rule wrong-output");
    }
    FakeEvidence fake(copy_spec_with(kSharedRule));
    refuse_the_launch(fake.record(kCountedSize));
    CHECK(kinds_in(fake.result()) == "invalid-launch broken-rule");
}

TEST_CASE("a rule is not blamed for what another fault does to the counts") {
    FakeEvidence fake(copy_spec_with(R"(rules:
  - {measure: shared_load_bytes, at_least: n}
  - {measure: global_load_bytes, at_most: 8 * n}
  - {measure: threads, at_least: 2, cases: all})"));
    for (CaseRun& run : fake.evidence.runs) run.record.counters.lines[0].counts.shared_load_bytes = 8192;
    REQUIRE(fake.result().verdict == Verdict::Pass);
    std::string expected;
    SUBCASE("no kernel ran in any case") {
        for (CaseRun& run : fake.evidence.runs) refuse_the_launch(run.record);
        expected = "invalid-launch";
    }
    SUBCASE("the grid covered too little") {
        fake.counts().shared_load_bytes = 64;
        fake.record(kCountedSize).mismatches = {unwritten_element()};
        expected = "unwritten-output";
    }
    SUBCASE("the optimiser removed loads whose values were never used") {
        for (CaseRun& run : fake.evidence.runs) {
            run.record.counters = {};
            run.record.mismatches = {wrong_element()};
        }
        expected = "wrong-output";
    }
    SUBCASE("a loop never ended") {
        fake.counts() = {.instructions = 1'000'000, .global_load_bytes = 1'000'000};
        fake.record(kCountedSize).returned = false;
        fake.find(kCountedSize, finding_at(Kind::Timeout, 5));
        expected = "timeout";
    }
    const ExerciseResult result = fake.result();
    CHECK(kinds_in(result) == expected);
    CHECK(std::ranges::count(result.deductions, Kind::BrokenRule, &Deduction::kind) == 0);
}

}  // namespace cugrade
