// The points for cases, and what a bug costs.
#include "tests/judge/fake_evidence.hpp"

namespace cugrade {

TEST_CASE("right code earns all but the timing points, which are unmeasured without a GPU") {
    FakeEvidence fake;
    const ExerciseResult result = fake.result();
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.score == 8);
    CHECK(result.max_score == 10);
    CHECK(result.unmeasured == 2);
    CHECK(result.why_unmeasured == "there is no GPU");
    CHECK(result.findings.empty());
    CHECK(!result.timing);
    CHECK(result.backends == std::vector{Backend::Simulator});

    fake.add_gpu(100);
    CHECK(fake.result().score == 10);
    CHECK(fake.result().unmeasured == 0);
    CHECK(fake.result().backends == std::vector{Backend::Simulator, Backend::Gpu});
}

TEST_CASE("correctness and boundaries give credit by the share of cases passed") {
    FakeEvidence fake;
    fake.answer_wrongly(1000);
    fake.answer_wrongly(33);
    const ExerciseResult result = fake.result();
    CHECK(result.verdict == Verdict::Fail);
    CHECK(part_of(result, Part::Correctness).score == 2);
    CHECK(part_of(result, Part::Boundaries).score == 2);
    CHECK(part_of(result, Part::Boundaries).cases == 3);
    CHECK(part_of(result, Part::Boundaries).cases_passed == 2);
    CHECK(result.score == 4);
    CHECK(result.unmeasured == 0);
}

TEST_CASE("a case must pass on both back ends, and counts once") {
    FakeEvidence fake;
    fake.add_gpu(100);
    fake.answer_wrongly(33, Backend::Gpu);
    CHECK(fake.result().score == 6);
    fake.answer_wrongly(33);
    CHECK(fake.result().score == 6);
    CHECK(kinds_in(fake.result()) == "wrong-output");
}

TEST_CASE("a large case that could not run is unmeasured in right code, and not earned by wrong code") {
    FakeEvidence fake(edited(kCopySpec, "- {n: [1, 33, 5000]}", "- {n: [1, 33]}\n    - {n: 2^24, large: true}"));
    CHECK(part_of(fake.result(), Part::Boundaries).score == 2);
    CHECK(fake.result().unmeasured == 3);
    fake.answer_wrongly(33);
    CHECK(part_of(fake.result(), Part::Boundaries).score == 1);
    CHECK(fake.result().unmeasured == 0);
}

TEST_CASE("a memory or barrier error, or a death, fails its case even if the output is right") {
    for (const Kind kind : {Kind::OutOfBounds, Kind::MisalignedAccess, Kind::BarrierDivergence, Kind::Crash,
                            Kind::Forbidden, Kind::Timeout, Kind::Limit}) {
        INFO(std::string(name_of(kind)));
        FakeEvidence fake;
        fake.find(33, finding_at(kind, 7));
        CHECK(fake.result().verdict == Verdict::Fail);
        CHECK(fake.result().score == 6);
        CHECK(fake.result().deductions.empty());
    }
}

TEST_CASE("a bug that leaves the output right costs one deduction, and the points for speed") {
    for (const Kind kind :
         {Kind::DataRace, Kind::UninitializedRead, Kind::InputModified, Kind::InvalidApiCall, Kind::InvalidLaunch}) {
        INFO(std::string(name_of(kind)));
        FakeEvidence fake;
        fake.add_gpu(100);
        fake.find_everywhere(finding_at(kind, 7));
        const ExerciseResult result = fake.result();
        CHECK(result.verdict == Verdict::Fail);
        REQUIRE(result.deductions.size() == 1);
        CHECK(result.deductions[0].kind == kind);
        CHECK(result.score == 7 - 2);
        CHECK(!result.timing);
        CHECK(!part_of(result, Part::Efficiency).judged);
        CHECK(!diagnose(fake.spec, fake.evidence).is_right);
    }
}

TEST_CASE("a leak is deducted, but the code is still timed") {
    FakeEvidence fake;
    fake.add_gpu(100);
    fake.find_everywhere(finding_at(Kind::Leak, 9));
    CHECK(diagnose(fake.spec, fake.evidence).is_right);
    CHECK(fake.result().verdict == Verdict::Fail);
    CHECK(fake.result().score == 9);
}

TEST_CASE("one cause is charged once") {
    FakeEvidence fake(copy_spec_with("deductions: {data-race: 3}"));
    fake.find_everywhere(finding_at(Kind::DataRace, 7));
    SUBCASE("the spec sets the price") { CHECK(fake.result().score == 7 - 3); }
    SUBCASE("the same kind on another line") {
        fake.find(33, finding_at(Kind::DataRace, 8));
        CHECK(fake.result().score == 7 - 3);
    }
    SUBCASE("another kind on the same line") {
        fake.find(33, finding_at(Kind::UninitializedRead, 7));
        CHECK(fake.result().score == 7 - 3);
    }
    SUBCASE("another kind on another line is another cause") {
        fake.find(33, finding_at(Kind::UninitializedRead, 8));
        CHECK(fake.result().score == 7 - 3 - 2);
    }
    SUBCASE("the cases that it failed count towards the price") {
        fake.answer_wrongly(33);
        CHECK(fake.result().score == 7 - 3);
        fake.answer_wrongly(256);
        fake.answer_wrongly(1000);
        CHECK(fake.result().score == 2);
        CHECK(fake.result().deductions.empty());
    }
}

TEST_CASE("a score is never below zero") {
    FakeEvidence fake(copy_spec_with("deductions: {data-race: 9}"));
    fake.find(33, finding_at(Kind::DataRace, 7));
    CHECK(fake.result().score == 0);
}

TEST_CASE("no-kernel scores nothing") {
    FakeEvidence fake;
    fake.add_gpu(100);
    SUBCASE("nothing was launched") { fake.record(kCountedSize).launches = {}; }
    SUBCASE("a token kernel read next to nothing") { fake.counts().global_load_bytes = 4; }
    SUBCASE("a kernel read the input, but the host made the output") {
        fake.record(kCountedSize).host_made_output = true;
    }
    SUBCASE("only the timed case was done on the CPU") { fake.record(kTimedSize, Backend::Gpu).launches = {}; }
    const ExerciseResult result = fake.result();
    CHECK(kinds_in(result) == "no-kernel");
    CHECK(result.verdict == Verdict::Fail);
    CHECK(result.score == 0);
    CHECK(result.unmeasured == 0);
}

TEST_CASE("a CPU loop that goes wrong in the counted case still scores nothing") {
    FakeEvidence fake;
    fake.cut_short(kCountedSize, Kind::Crash);
    fake.record(1).launches = {};
    fake.record(1000).counters = {};
    CHECK(fake.result().score == 7);
    fake.record(1000).launches = {};
    CHECK(kinds_in(fake.result()) == "crash no-kernel");
    CHECK(fake.result().score == 0);
}

TEST_CASE("what is not no-kernel") {
    FakeEvidence fake;
    SUBCASE("one element answered with a copy") { fake.record(1).launches = {}; }
    SUBCASE("a smaller case left to the CPU") { fake.record(1000).launches = {}; }
    SUBCASE("an input read from constant memory") {
        std::swap(fake.counts().global_load_bytes, fake.counts().constant_load_bytes);
    }
    CHECK(fake.result().verdict == Verdict::Pass);
}

TEST_CASE("a big case that runs out of time or room is too-slow in otherwise right code") {
    for (const Kind kind : {Kind::Timeout, Kind::Limit}) {
        FakeEvidence fake;
        fake.cut_short(5000, kind);
        CHECK(kinds_in(fake.result()) == "too-slow");
        CHECK(fake.result().verdict == Verdict::Slow);
        CHECK(fake.result().score == 7);
        CHECK(fake.result().unmeasured == 1);

        fake.answer_wrongly(33);
        CHECK(fake.result().findings.at(0).kind == kind);
        CHECK(fake.result().score == 5);
    }
}

TEST_CASE("a case that the simulator did not finish earns its points only if the GPU finishes it") {
    FakeEvidence fake;
    fake.add_gpu(100);
    fake.cut_short(5000, Kind::Timeout);
    CHECK(part_of(fake.result(), Part::Boundaries).score == 3);
    fake.cut_short(5000, Kind::Timeout, Backend::Gpu);
    CHECK(fake.result().verdict == Verdict::Slow);
    CHECK(part_of(fake.result(), Part::Boundaries).score == 2);
    CHECK(fake.result().unmeasured == 0);
}

TEST_CASE("launches may grow along an axis, though the number of elements does not") {
    std::string text = edited(kCopySpec, "role: input, shape: [n]", "role: input, shape: [n, ceil(30000 / n)]");
    FakeEvidence fake(edited(text, "5000", "30000"));
    for (const int n : {1, 33, 256, 1000, kCountedSize}) fake.record(n).launches.count = n;
    fake.cut_short(30000, Kind::Timeout);
    fake.record(30000).launches.count = 20001;
    CHECK(fake.result().verdict == Verdict::Slow);
}

TEST_CASE("a crash in a big case is not excused") {
    FakeEvidence fake;
    fake.cut_short(5000, Kind::Crash);
    CHECK(fake.result().verdict == Verdict::Fail);
}

TEST_CASE("a kind that the spec lowers to a warning is reported and costs nothing") {
    FakeEvidence fake(copy_spec_with("warnings: [data-race, out-of-bounds, inefficient, too-slow]"));
    fake.add_gpu(900);
    fake.find(33, finding_at(Kind::DataRace, 7));
    fake.find(33, finding_at(Kind::OutOfBounds, 8));
    fake.counts().active_lanes = 100;
    const ExerciseResult result = fake.result();
    CHECK(kinds_in(result) == "out-of-bounds? data-race? inefficient? too-slow?");
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.score == 10);
}

TEST_CASE("a warning does not hide an error of the same kind and line") {
    FakeEvidence fake;
    fake.find(1, finding_at(Kind::DataRace, 7, Severity::Warning));
    CHECK(fake.result().score == 8);
    fake.find(1000, finding_at(Kind::DataRace, 7));
    CHECK(kinds_in(fake.result()) == "data-race data-race?");
    CHECK(fake.result().verdict == Verdict::Fail);
}

TEST_CASE("what cugrade cannot judge is an error, never a failure") {
    FakeEvidence fake;
    fake.cut_short(1000, Kind::Unsupported);
    fake.answer_wrongly(33);
    CHECK(fake.result().verdict == Verdict::Error);
    CHECK(fake.result().findings.at(0).kind == Kind::Unsupported);
    CHECK(fake.result().score == 0);
}

TEST_CASE("a case that never finished earns nothing, even if the spec lowers the cause to a warning") {
    FakeEvidence fake(copy_spec_with("warnings: [crash, out-of-bounds, unsupported]"));
    SUBCASE("a death") {
        fake.cut_short(33, Kind::Crash);
        CHECK(fake.result().verdict == Verdict::Fail);
        CHECK(fake.result().score == 6);
    }
    SUBCASE("with nothing to say why") {
        fake.record(33) = {};
        CHECK(kinds_in(fake.result()) == "unwritten-output");
        CHECK(fake.result().score == 6);
    }
    SUBCASE("a gap in cugrade") {
        fake.cut_short(33, Kind::Unsupported);
        CHECK(fake.result().verdict == Verdict::Error);
    }
}

TEST_CASE("a file that does not compile fails with no points, and none unmeasured") {
    FakeEvidence fake;
    fake.evidence.runs.clear();
    fake.evidence.compile_findings = {finding_at(Kind::CompileError, 3)};
    const ExerciseResult result = fake.result();
    CHECK(result.verdict == Verdict::Fail);
    CHECK(kinds_in(result) == "compile-error");
    CHECK(result.score == 0);
    CHECK(result.unmeasured == 0);
    CHECK(result.backends.empty());
}

TEST_CASE("a sampled case with a fault earns nothing, though a race fails no other case") {
    FakeEvidence fake(edited(kCopySpec, "- {n: [1, 33, 5000]}", "- {n: [1, 33]}\n    - {n: 2^24, large: sampled}"));
    REQUIRE(fake.evidence.cases[4].run.sampled);
    fake.evidence.runs.push_back({4, Backend::Simulator, {{finding_at(Kind::DataRace, 7)}}});
    CHECK(kinds_in(fake.result()) == "data-race");
    CHECK(part_of(fake.result(), Part::Boundaries).score == 2);
    fake.find(1 << 24, finding_at(Kind::DataRace, 8));
    CHECK(part_of(fake.result(), Part::Boundaries).score == 2);
    CHECK(fake.result().score == 7 - 1);
}

TEST_CASE("a sample proves nothing that the optimiser or a library may have caused") {
    const Spec spec = FakeEvidence().spec;
    const Finding race = finding_at(Kind::DataRace, 7);
    Finding speculated = race;
    speculated.needs_confirming = true;
    CHECK(proven_by_sample(spec, {race, speculated}).size() == 1);
    CHECK(proven_by_sample(spec, {speculated}).empty());
    CHECK(proven_by_sample(spec, {finding_at(Kind::DataRace)}).empty());
    CHECK(proven_by_sample(spec, {finding_at(Kind::Timeout), finding_at(Kind::Crash)}).empty());
}

TEST_CASE("what right code earns and what is unmeasured add up to the exercise's points") {
    std::string text(kCopySpec);
    SUBCASE("eighths, which both round up") {
        text = edited(text, "points: 3", "points: 1");
        text = edited(text, "- {n: [1, 33, 5000]}", "- {n: [1, 2, 3, 4, 5, 6, 7]}\n    - {n: 2^24, large: true}");
    }
    SUBCASE("points in thirds") {
        for (const char* points : {"points: 4", "points: 3"}) text = edited(text, points, "points: 1 / 3");
    }
    const ExerciseResult result = FakeEvidence(text).result();
    CHECK(result.score + result.unmeasured == doctest::Approx(result.max_score));
}

TEST_CASE("a dropped call is blamed, but a warning cannot have another file quoted") {
    FakeEvidence fake;
    fake.answer_wrongly(33);
    const std::string warning = R"x((9): warning #20011-D: calling a __host__ function("clip(float)") from)x";
    fake.evidence.compiler_warnings = "kernel.cu" + warning;
    CHECK(fake.result().findings.at(0).where == SourceLine{"kernel.cu", 9});
    fake.evidence.compiler_warnings = "solutions/kernel.cu" + warning;
    CHECK(fake.result().findings.at(0).where == SourceLine{});
    CHECK(fake.result().findings.at(0).message.find("Line 9 calls clip") != std::string::npos);
}

}  // namespace cugrade
