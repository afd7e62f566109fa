// What holds for any runs. The seeds are fixed.
#include <cmath>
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

constexpr const char* kTileRules =
    "\nrules: [{measure: shared_load_bytes, at_least: n}, {measure: global_load_bytes, at_most: 8 * n}]";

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

    // A real mistake, with what it does to the rest of the record.
    void add_bug(Record& record) {
        constexpr Kind kSilent[] = {Kind::DataRace, Kind::UninitializedRead, Kind::OutOfBounds};
        const size_t choice = below(6);
        if (choice < std::size(kSilent))
            return record.findings.push_back(finding_at(kSilent[choice], 4 + static_cast<int>(below(3))));
        record.mismatches.push_back(wrong_element());
        if (choice == 3) return;
        record.counters = {};
        record.launches = {};
        record.returned = record.returned && choice == 4;
        record.findings.push_back(finding_at(choice == 4 ? Kind::InvalidLaunch : Kind::Crash, 9));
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

TEST_CASE("breaking a rule never raises a score, and no bug in code that breaks one does") {
    const FakeEvidence faultless(varied_spec() + kTileRules);
    for (unsigned seed = 1; seed <= 300; ++seed) {
        INFO("seed ", seed);
        RandomFaults random(seed);
        FakeEvidence keeps = faultless;
        for (CaseRun& run : keeps.evidence.runs) run.record.counters.lines[0].counts.shared_load_bytes = 1 << 16;
        // It breaks one rule or the other, in all cases or only in the counted one.
        FakeEvidence breaks = random.below(2) == 0 ? faultless : keeps;
        breaks.counts() = {.global_load_bytes = sizeof(float) * kCountedSize};
        if (random.below(2) == 0) breaks.counts() = {.global_load_bytes = 1 << 20, .shared_load_bytes = 1 << 16};
        REQUIRE(has_error(breaks.result().findings, Kind::BrokenRule));

        for (double before = breaks.result().score; before > 0;) {
            const size_t place = random.below(breaks.evidence.runs.size());
            RandomFaults twin = random;
            random.add_bug(breaks.evidence.runs[place].record);
            twin.add_bug(keeps.evidence.runs[place].record);
            const double after = breaks.result().score;
            REQUIRE(after <= before);
            REQUIRE(after <= keeps.result().score);
            REQUIRE(!has_error(keeps.result().findings, Kind::BrokenRule));
            before = after;
        }
    }
}

TEST_CASE("a right answer that breaks a rule is at most a fifth of the points below a wrong one that keeps it") {
    const FakeEvidence breaks(varied_spec() + kTileRules);
    REQUIRE(kinds_in(breaks.result()) == "broken-rule");
    for (unsigned seed = 1; seed <= 100; ++seed) {
        RandomFaults random(seed);
        FakeEvidence keeps = breaks;
        for (CaseRun& run : keeps.evidence.runs) run.record.counters.lines[0].counts.shared_load_bytes = 1 << 16;
        random.add_bug(keeps.evidence.runs[random.below(keeps.evidence.runs.size())].record);
        CHECK(keeps.result().score - breaks.result().score <= breaks.spec.max_score() / 5 + 0.01);
    }
}

TEST_CASE("a host loop that never ends is a timeout at any size, and one that only grows is never a failure") {
    struct Work {
        void (*set)(Record&, double);
        double limit;  // At which the worker stops it.
        double plain;  // What ordinary code needs.
        int steepest;  // The highest power of the size that right code may grow with.
    };
    const Work works[] = {
        {[](Record& record, double amount) { record.host.seconds = amount; }, 4, 0.0005, 2},
        {[](Record& record, double amount) { record.launches.count = std::llround(amount); }, 20'000, 3, 1},
        {[](Record& record, double amount) { record.host.calls = std::llround(amount); }, 100'000, 10, 1},
        {[](Record& record, double amount) { record.host.printed_bytes = std::llround(amount); }, 1 << 24, 50, 1}};
    for (const int size : {5000, 20'000, 80'000}) {
        FakeEvidence fake(edited(kCopySpec, "5000", std::to_string(size)));
        for (const Work& work : works) {
            const auto result_if = [&](const auto& amount_at) {
                FakeEvidence tried = fake;
                for (const int n : {1, 33, 256, 1000, kCountedSize}) work.set(tried.record(n), amount_at(n));
                work.set(tried.record(size), work.limit);
                tried.record(size).returned = false;
                tried.find(size, finding_at(Kind::Timeout));
                return tried.result();
            };
            INFO("size ", size, ", limit ", work.limit);
            const ExerciseResult endless = result_if([&](double) { return work.plain; });
            CHECK(endless.verdict == Verdict::Fail);
            CHECK(kinds_in(endless) == "timeout");
            for (int power = 1; power <= work.steepest; ++power) {
                const ExerciseResult slow = result_if([&](double n) { return work.limit * std::pow(n / size, power); });
                CHECK(slow.verdict == Verdict::Slow);
                CHECK(slow.score >= endless.score);
            }
        }
    }
}

}  // namespace cugrade
