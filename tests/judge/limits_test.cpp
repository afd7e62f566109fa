// Efficiency limits and the rules of a spec.
#include "grader/judge/limits.hpp"
#include "tests/judge/fake_evidence.hpp"

namespace cugrade {

TEST_CASE("right code that misses an efficiency limit is slow, and loses that part alone") {
    FakeEvidence fake;
    fake.counts().active_lanes = 2000;
    CHECK(fake.result().verdict == Verdict::Pass);

    fake.counts().active_lanes = 150;
    const ExerciseResult result = fake.result();
    CHECK(result.verdict == Verdict::Slow);
    CHECK(result.score == 7);
    CHECK(result.unmeasured == 2);
    REQUIRE(kinds_in(result) == "inefficient");
    CHECK(result.findings[0].message ==
          "On average, 1.5 of a warp's 32 lanes are at work; it should be at least 20.\n"
          "The launch was copy<<<8, 256>>>.");
    CHECK(result.findings[0].hint == "Fill the warps.");
    CHECK(result.findings[0].case_name == "n=2048");
}

TEST_CASE("wrong code is not told about its efficiency") {
    FakeEvidence fake;
    fake.counts().active_lanes = 150;
    fake.answer_wrongly(33);
    CHECK(kinds_in(fake.result()) == "wrong-output");
}

TEST_CASE("efficiency is unmeasured if the simulator could not count") {
    FakeEvidence fake;
    fake.add_gpu(100);
    std::erase_if(fake.evidence.runs, [](const CaseRun& run) { return run.backend == Backend::Simulator; });
    fake.evidence.why_not_counted = "it could not";
    CHECK(fake.result().verdict == Verdict::Pass);
    CHECK(fake.result().score == 9);
    CHECK(fake.result().unmeasured == 1);
    CHECK(fake.result().why_unmeasured == "it could not");
}

TEST_CASE("each measure reads its own count") {
    Record record{.launches = {.count = 3, .max_blocks = 4, .max_threads = 512, .max_block_size = 128}};
    record.counters.lines = {{{"kernel.cu", 5},
                              {.instructions = 10,
                               .active_lanes = 250,
                               .load_sectors = 50,
                               .store_sectors = 20,
                               .ideal_sectors = 10,
                               .ideal_shared_passes = 10,
                               .shared_load_conflicts = 30,
                               .shared_store_conflicts = 20,
                               .global_atomics = 11,
                               .contended_atomics = 12,
                               .global_load_bytes = 13,
                               .global_store_bytes = 18,
                               .shared_load_bytes = 14,
                               .constant_load_bytes = 15,
                               .texture_fetches = 17,
                               .local_bytes = 16}}};
    record.counters.bytes_loaded_from = {{"a", 9}};
    const std::map<std::string, int> values = {{"launches", 3},
                                               {"blocks", 4},
                                               {"threads", 512},
                                               {"block_size", 128},
                                               {"active_lanes", 25},
                                               {"sector_overhead", 7},
                                               {"bank_conflict_ways", 6},
                                               {"global_atomics", 11},
                                               {"contended_atomics", 12},
                                               {"global_load_bytes", 13},
                                               {"global_store_bytes", 18},
                                               {"shared_load_bytes", 14},
                                               {"constant_load_bytes", 15},
                                               {"texture_fetches", 17},
                                               {"local_bytes", 16},
                                               {"global_load_bytes, of: a", 9},
                                               {"global_load_bytes, of: c", 0}};
    for (const std::string& name : measure_names()) CHECK(values.contains(name));
    const auto holds = [&](const std::string& measure, const std::string& bound) {
        const FakeEvidence fake(copy_spec_with("rules: [{measure: " + measure + ", " + bound + "}]"));
        return !check_limit(fake.spec.rules.at(0), Kind::BrokenRule, fake.evidence.cases[0], record);
    };
    for (const auto& entry : values) {
        INFO(entry.first);
        const std::string value = std::to_string(entry.second);
        CHECK(holds(entry.first, "at_least: " + value));
        CHECK(holds(entry.first, "at_most: " + value));
        CHECK(!holds(entry.first, "at_least: 0.5 + " + value));
        if (entry.second > 0) CHECK(!holds(entry.first, "at_most: -0.5 + " + value));
    }
}

TEST_CASE("a missed limit blames the line that wastes most") {
    FakeEvidence fake(edited(kCopySpec, "active_lanes, at_least: 20", "sector_overhead, at_most: 2"));
    std::vector<LineCounts>& lines = fake.record(kCountedSize).counters.lines;
    lines.push_back({{"kernel.cu", 6}, {.load_sectors = 100, .ideal_sectors = 100}});
    lines.push_back({{"kernel.cu", 7}, {.store_sectors = 90, .ideal_sectors = 10}});
    lines.push_back({{}, {.load_sectors = 800, .ideal_sectors = 10}});
    CHECK(fake.result().findings.at(0).where.line == 7);
}

TEST_CASE("a rule holds for the counted case unless it says all, and its bound may use the case's sizes") {
    CHECK(FakeEvidence(copy_spec_with("rules: [{measure: blocks, at_most: 8}]")).result().verdict == Verdict::Pass);
    CHECK(FakeEvidence(copy_spec_with("rules: [{measure: blocks, at_most: 8, cases: all}]")).result().verdict ==
          Verdict::Fail);
    CHECK(FakeEvidence(copy_spec_with("rules: [{measure: blocks, at_most: ceil(n / 256), cases: all}]"))
              .result()
              .verdict == Verdict::Pass);
}

TEST_CASE("the GPU, which counts nothing, breaks no counted rule") {
    FakeEvidence fake(copy_spec_with("rules: [{measure: global_load_bytes, at_least: 4 * n}]"));
    fake.add_gpu(100);
    CHECK(fake.result().verdict == Verdict::Pass);
}

TEST_CASE("every broken rule is listed, whichever case first breaks it") {
    const FakeEvidence fake(copy_spec_with(
        "rules: [{measure: blocks, at_most: 2, cases: all}, {measure: shared_load_bytes, at_least: n}]"));
    CHECK(kinds_in(fake.result()) == "broken-rule broken-rule");
    CHECK(fake.result().score == 7 - 2);
}

}  // namespace cugrade
