// What holds for any runs. The seeds are fixed.
#include <random>

#include "grader/report/report.hpp"
#include "tests/judge/fake_runs.hpp"

namespace cugrade {
namespace {

// Boundaries worth less than a deduction and correctness worth more, with a large case and a sampled one.
std::string varied_spec() {
    return edited(copy_spec_with("deductions: {data-race: 3, uninitialized-read: 1.5}"), "- {n: [1, 33, 5000]}",
                  "- {n: [1, 33, 5000]}\n    - {n: 2^24, large: sampled}");
}

class RandomFaults {
public:
    explicit RandomFaults(unsigned seed) : engine_(seed) {}

    size_t below(size_t count) { return engine_() % count; }
    std::mt19937& engine() { return engine_; }

    // A finding of any kind, on one of a few lines or on none, or else a wrong element.
    void add_error(Record& record) {
        if (below(4) == 0) return record.mismatches.push_back(wrong_element());
        record.findings.push_back(finding_at(kKinds.at(below(kKinds.size())).kind, static_cast<int>(below(4))));
    }

    void alter(Run& run) {
        if (below(8) == 0) run = {run.request, Obstacle::Machine, "fault " + std::to_string(run.request.number)};
        for (Record& record : run.records) {
            if (below(12) != 0) continue;
            add_error(record);
            for (Finding& finding : record.findings) {
                finding.needs_confirming = below(2) == 0;
                finding.may_be_chance = below(2) == 0;
            }
        }
        if (!run.records.empty() && below(3) == 0) run.records.back().times.doubt = "it was busy";
    }

private:
    std::mt19937 engine_;
};

}  // namespace

TEST_CASE("the same runs give the same result in any order") {
    const FakeRuns faultless(varied_spec());
    std::set<Verdict> verdicts;
    size_t most_runs = 0;
    for (unsigned seed = 1; seed <= 200; ++seed) {
        INFO("seed ", seed);
        RandomFaults random(seed);
        FakeRuns fake = faultless;
        fake.context.backend = random.below(4) == 0 ? BackendChoice::Gpu : BackendChoice::Auto;
        fake.context.course = {.supplies_code_or_inputs = random.below(2) == 0, .has_reference = true};
        fake.alter = [&](Run& run) { random.alter(run); };
        for (const char* gpu : {"", "Tesla T4", "NVIDIA H100"}) {
            fake.gpu = gpu;
            fake.run();
        }
        const std::string report = json_report({fake.result()});
        const bool was_unconfirmed = fake.is_unconfirmed();
        std::ranges::shuffle(fake.runs, random.engine());
        CHECK(json_report({fake.result()}) == report);
        CHECK(fake.is_unconfirmed() == was_unconfirmed);
        CHECK(!schedule(fake.context, fake.runs).next);
        verdicts.insert(fake.result().verdict);
        most_runs = std::max(most_runs, fake.runs.size());
    }
    CHECK(verdicts == std::set{Verdict::Pass, Verdict::Slow, Verdict::Fail, Verdict::Error});
    CHECK(most_runs >= 6);
}

TEST_CASE("one more error never raises a score") {
    const FakeEvidence faultless(varied_spec());
    for (unsigned seed = 1; seed <= 400; ++seed) {
        INFO("seed ", seed);
        RandomFaults random(seed);
        FakeEvidence fake = faultless;
        if (random.below(2) == 0) fake.add_gpu(static_cast<double>(50 + random.below(300)));
        for (double before = fake.result().score; before > 0;) {
            random.add_error(fake.evidence.runs[random.below(fake.evidence.runs.size())].record);
            const double after = fake.result().score;
            REQUIRE(after <= before);
            before = after;
        }
    }
}

}  // namespace cugrade
