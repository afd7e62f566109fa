// The points for cases, and what a bug costs.
#include "grader/judge/sample_trial.hpp"
#include "tests/judge/dossier.hpp"

namespace cugrade {

TEST_CASE("right code earns all but the timing points, which are unmeasured without a GPU") {
    Dossier dossier;
    const ExerciseResult result = dossier.result();
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.score == 8);
    CHECK(result.max_score == 10);
    CHECK(result.unmeasured == 2);
    CHECK(result.why_unmeasured == "there is no GPU");
    CHECK(result.findings.empty());
    CHECK(!result.timing);
    CHECK(result.backends == std::vector{Backend::Simulator});

    dossier.add_gpu(100);
    CHECK(dossier.result().score == 10);
    CHECK(dossier.result().unmeasured == 0);
    CHECK(dossier.result().backends == std::vector{Backend::Simulator, Backend::Gpu});
}

TEST_CASE("correctness and boundaries give credit by the share of cases passed") {
    Dossier dossier;
    dossier.answer_wrongly(1000);
    dossier.answer_wrongly(33);
    const ExerciseResult result = dossier.result();
    CHECK(result.verdict == Verdict::Fail);
    CHECK(part_of(result, Part::Correctness).score == 2);
    CHECK(part_of(result, Part::Boundaries).score == 2);
    CHECK(part_of(result, Part::Boundaries).cases == 3);
    CHECK(part_of(result, Part::Boundaries).cases_passed == 2);
    CHECK(result.score == 4);
    CHECK(result.unmeasured == 0);
}

TEST_CASE("a case must pass on both back ends, and counts once") {
    Dossier dossier;
    dossier.add_gpu(100);
    dossier.answer_wrongly(33, Backend::Gpu);
    CHECK(dossier.result().score == 6);
    dossier.answer_wrongly(33);
    CHECK(dossier.result().score == 6);
    CHECK(kinds_in(dossier.result()) == "wrong-output");
}

TEST_CASE("a large case that could not run is unmeasured in right code, and not earned by wrong code") {
    Dossier dossier(edited(kCopySpec, "- {n: [1, 33, 5000]}", "- {n: [1, 33]}\n    - {n: 2^24, large: true}"));
    CHECK(part_of(dossier.result(), Part::Boundaries).score == 2);
    CHECK(dossier.result().unmeasured == 3);
    dossier.answer_wrongly(33);
    CHECK(part_of(dossier.result(), Part::Boundaries).score == 1);
    CHECK(dossier.result().unmeasured == 0);
}

TEST_CASE("a memory or barrier error, or a death, fails its case even if the output is right") {
    for (const Kind kind : {Kind::OutOfBounds, Kind::MisalignedAccess, Kind::BarrierDivergence, Kind::Crash,
                            Kind::Forbidden, Kind::Timeout, Kind::Limit}) {
        INFO(std::string(name_of(kind)));
        Dossier dossier;
        dossier.find(33, finding_at(kind, 7));
        CHECK(dossier.result().verdict == Verdict::Fail);
        CHECK(dossier.result().score == 6);
        CHECK(dossier.result().deductions.empty());
    }
}

TEST_CASE("a bug that leaves the output right costs one deduction, and the points for speed") {
    for (const Kind kind :
         {Kind::DataRace, Kind::UninitializedRead, Kind::InputModified, Kind::InvalidApiCall, Kind::InvalidLaunch}) {
        INFO(std::string(name_of(kind)));
        Dossier dossier;
        dossier.add_gpu(100);
        dossier.find_everywhere(finding_at(kind, 7));
        const ExerciseResult result = dossier.result();
        CHECK(result.verdict == Verdict::Fail);
        REQUIRE(result.deductions.size() == 1);
        CHECK(result.deductions[0].kind == kind);
        CHECK(result.score == 7 - 2);
        CHECK(!result.timing);
        CHECK(!part_of(result, Part::Efficiency).judged);
        CHECK(!is_right_so_far(dossier.spec, dossier.evidence));
    }
}

TEST_CASE("a leak is deducted, but the code is still timed") {
    Dossier dossier;
    dossier.add_gpu(100);
    dossier.find_everywhere(finding_at(Kind::Leak, 9));
    CHECK(is_right_so_far(dossier.spec, dossier.evidence));
    CHECK(dossier.result().verdict == Verdict::Fail);
    CHECK(dossier.result().score == 9);
}

TEST_CASE("one cause is charged once") {
    Dossier dossier(copy_spec_with("deductions: {data-race: 3}"));
    dossier.find_everywhere(finding_at(Kind::DataRace, 7));
    SUBCASE("the spec sets the price") { CHECK(dossier.result().score == 7 - 3); }
    SUBCASE("the same kind on another line") {
        dossier.find(33, finding_at(Kind::DataRace, 8));
        CHECK(dossier.result().score == 7 - 3);
    }
    SUBCASE("another kind on the same line") {
        dossier.find(33, finding_at(Kind::UninitializedRead, 7));
        CHECK(dossier.result().score == 7 - 3);
    }
    SUBCASE("another kind on another line is another cause") {
        dossier.find(33, finding_at(Kind::UninitializedRead, 8));
        CHECK(dossier.result().score == 7 - 3 - 2);
    }
    SUBCASE("the cases that it failed count towards the price") {
        dossier.answer_wrongly(33);
        CHECK(dossier.result().score == 7 - 3);
        dossier.answer_wrongly(256);
        dossier.answer_wrongly(1000);
        CHECK(dossier.result().score == 2);
        CHECK(dossier.result().deductions.empty());
    }
}

TEST_CASE("a score is never below zero") {
    Dossier dossier(copy_spec_with("deductions: {data-race: 9}"));
    dossier.find(33, finding_at(Kind::DataRace, 7));
    CHECK(dossier.result().score == 0);
}

TEST_CASE("no-kernel scores nothing") {
    Dossier dossier;
    dossier.add_gpu(100);
    SUBCASE("nothing was launched") { dossier.record(kCountedSize).launches = {}; }
    SUBCASE("a token kernel read next to nothing") { dossier.counts().global_load_bytes = 4; }
    SUBCASE("a kernel read the input, but the host made the output") {
        dossier.record(kCountedSize).host_made_output = true;
    }
    SUBCASE("only the timed case was done on the CPU") { dossier.record(kTimedSize, Backend::Gpu).launches = {}; }
    const ExerciseResult result = dossier.result();
    CHECK(kinds_in(result) == "no-kernel");
    CHECK(result.verdict == Verdict::Fail);
    CHECK(result.score == 0);
    CHECK(result.unmeasured == 0);
}

TEST_CASE("a CPU loop that goes wrong in the counted case still scores nothing") {
    Dossier dossier;
    dossier.cut_short(kCountedSize, Kind::Crash);
    dossier.record(1).launches = {};
    dossier.record(1000).counters = {};
    CHECK(dossier.result().score == 7);
    dossier.record(1000).launches = {};
    CHECK(kinds_in(dossier.result()) == "crash no-kernel");
    CHECK(dossier.result().score == 0);
}

TEST_CASE("what is not no-kernel") {
    Dossier dossier;
    SUBCASE("one element answered with a copy") { dossier.record(1).launches = {}; }
    SUBCASE("a smaller case left to the CPU") { dossier.record(1000).launches = {}; }
    SUBCASE("an input read from constant memory") {
        std::swap(dossier.counts().global_load_bytes, dossier.counts().constant_load_bytes);
    }
    CHECK(dossier.result().verdict == Verdict::Pass);
}

TEST_CASE("a big case that runs out of time or room is too-slow in otherwise right code") {
    for (const Kind kind : {Kind::Timeout, Kind::Limit}) {
        Dossier dossier;
        dossier.cut_short(5000, kind);
        CHECK(kinds_in(dossier.result()) == "too-slow");
        CHECK(dossier.result().verdict == Verdict::Slow);
        CHECK(dossier.result().score == 8);
        CHECK(dossier.result().unmeasured == 0);

        dossier.answer_wrongly(33);
        CHECK(dossier.result().findings.at(0).kind == kind);
        CHECK(dossier.result().score == 5);
    }
}

TEST_CASE("host code that stalls in a big case before it launches anything is not excused") {
    Dossier dossier;
    dossier.cut_short(5000, Kind::Timeout);
    Record& record = dossier.record(5000);
    record.launches.count = 0;
    CHECK(dossier.result().verdict == Verdict::Slow);
    record.findings.at(0).is_stall = true;
    CHECK(dossier.result().verdict == Verdict::Fail);
    record.launches.count = 1;
    CHECK(dossier.result().verdict == Verdict::Slow);
}

TEST_CASE("a crash in a big case is not excused") {
    Dossier dossier;
    dossier.cut_short(5000, Kind::Crash);
    CHECK(dossier.result().verdict == Verdict::Fail);
}

TEST_CASE("a kind that the spec lowers to a warning is reported and costs nothing") {
    Dossier dossier(copy_spec_with("warnings: [data-race, out-of-bounds, inefficient, too-slow]"));
    dossier.add_gpu(900);
    dossier.find(33, finding_at(Kind::DataRace, 7));
    dossier.find(33, finding_at(Kind::OutOfBounds, 8));
    dossier.counts().active_lanes = 100;
    const ExerciseResult result = dossier.result();
    CHECK(kinds_in(result) == "out-of-bounds? data-race? inefficient? too-slow?");
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.score == 10);
}

TEST_CASE("a warning does not hide an error of the same kind and line") {
    Dossier dossier;
    dossier.find(1, finding_at(Kind::DataRace, 7, Severity::Warning));
    CHECK(dossier.result().score == 8);
    dossier.find(1000, finding_at(Kind::DataRace, 7));
    CHECK(kinds_in(dossier.result()) == "data-race data-race?");
    CHECK(dossier.result().verdict == Verdict::Fail);
}

TEST_CASE("what cugrade cannot judge is an error, never a failure") {
    Dossier dossier;
    dossier.cut_short(1000, Kind::Unsupported);
    dossier.answer_wrongly(33);
    CHECK(dossier.result().verdict == Verdict::Error);
    CHECK(dossier.result().findings.at(0).kind == Kind::Unsupported);
    CHECK(dossier.result().score == 0);
}

TEST_CASE("a case that never finished earns nothing, even if the spec lowers the cause to a warning") {
    Dossier dossier(copy_spec_with("warnings: [crash, out-of-bounds, unsupported]"));
    SUBCASE("a death") {
        dossier.cut_short(33, Kind::Crash);
        CHECK(dossier.result().verdict == Verdict::Fail);
        CHECK(dossier.result().score == 6);
    }
    SUBCASE("with nothing to say why") {
        dossier.record(33) = {};
        CHECK(kinds_in(dossier.result()) == "unwritten-output");
        CHECK(dossier.result().score == 6);
    }
    SUBCASE("a gap in cugrade") {
        dossier.cut_short(33, Kind::Unsupported);
        CHECK(dossier.result().verdict == Verdict::Error);
    }
}

TEST_CASE("a file that does not compile fails with no points, and none unmeasured") {
    Dossier dossier;
    dossier.evidence.runs.clear();
    dossier.evidence.compile_findings = {finding_at(Kind::CompileError, 3)};
    const ExerciseResult result = dossier.result();
    CHECK(result.verdict == Verdict::Fail);
    CHECK(kinds_in(result) == "compile-error");
    CHECK(result.score == 0);
    CHECK(result.unmeasured == 0);
    CHECK(result.backends.empty());
}

TEST_CASE("a sampled case with a fault earns nothing, though a race fails no other case") {
    Dossier dossier(edited(kCopySpec, "- {n: [1, 33, 5000]}", "- {n: [1, 33]}\n    - {n: 2^24, large: sampled}"));
    REQUIRE(dossier.evidence.cases[4].run.sampled);
    dossier.evidence.runs.push_back({4, Backend::Simulator, {{finding_at(Kind::DataRace, 7)}}});
    CHECK(kinds_in(dossier.result()) == "data-race");
    CHECK(part_of(dossier.result(), Part::Boundaries).score == 2);
    dossier.find(1 << 24, finding_at(Kind::DataRace, 8));
    CHECK(part_of(dossier.result(), Part::Boundaries).score == 2);
    CHECK(dossier.result().score == 7 - 2);
}

TEST_CASE("a sample proves nothing that the optimiser, a library or the missing blocks may have caused") {
    const Spec spec = Dossier().spec;
    const Finding race = finding_at(Kind::DataRace, 7);
    Finding speculated = race;
    speculated.needs_confirming = true;
    CHECK(proven_by_sample(spec, {race, speculated}).size() == 1);
    CHECK(proven_by_sample(spec, {speculated}).empty());
    CHECK(proven_by_sample(spec, {finding_at(Kind::DataRace)}).empty());
    CHECK(proven_by_sample(spec, {race, finding_at(Kind::Timeout)}).empty());
    Finding unset = finding_at(Kind::UninitializedRead, 6, Severity::Warning);
    unset.needs_confirming = true;
    CHECK(proven_by_sample(spec, {race, unset}).empty());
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
    const ExerciseResult result = Dossier(text).result();
    CHECK(result.score + result.unmeasured == doctest::Approx(result.max_score));
}

TEST_CASE("a dropped call is blamed, but a warning cannot have another file quoted") {
    Dossier dossier;
    dossier.answer_wrongly(33);
    const std::string warning = R"x((9): warning #20011-D: calling a __host__ function("clip(float)") from)x";
    dossier.evidence.compiler_warnings = "kernel.cu" + warning;
    CHECK(dossier.result().findings.at(0).where == SourceLine{"kernel.cu", 9});
    dossier.evidence.compiler_warnings = "solutions/kernel.cu" + warning;
    CHECK(dossier.result().findings.at(0).where == SourceLine{});
    CHECK(dossier.result().findings.at(0).message.find("Line 9 calls clip") != std::string::npos);
}

}  // namespace cugrade
