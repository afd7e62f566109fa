// Stored evidence, and what is done next about it. Nothing here compiles or runs a submission.
#include <nlohmann/json.hpp>

#include "grader/instructor/grading/attempts.hpp"
#include "grader/instructor/grading/published_keys.hpp"
#include "grader/report/report.hpp"
#include "tests/judge/dossier.hpp"

namespace cugrade {
namespace {

Step step_for(const Dossier& dossier, GpuOffer offer, const Policy& policy = {}) {
    return next_step({.spec = dossier.spec}, policy, Attempt{dossier.evidence}, BackendChoice::Auto, offer);
}

Attempt timing_out_at(int size) {
    Dossier dossier;
    dossier.cut_short(size, Kind::Timeout);
    dossier.record(size).findings[0].may_be_chance = true;
    return {dossier.evidence};
}

std::string digest_of_spec(std::string_view text) {
    const LockedFolder folder;
    write_file(folder.path() / "spec.yaml", text);
    return digest_for_running(folder.path() / "spec.yaml");
}

}  // namespace

TEST_CASE("stored evidence gives the result that it gave before") {
    Dossier dossier;
    SUBCASE("timed") {
        dossier.add_gpu(201.0 / 1.1);
        dossier.evidence.serial_us = 9000;
        dossier.evidence.tuned_ratio = 0.8;
    }
    SUBCASE("inefficient") { dossier.counts().active_lanes = 100; }
    SUBCASE("wrong, and printing bytes that are no text") {
        Finding race = finding_at(Kind::DataRace, 7);
        race.related = {"tile.h", 9};
        race.launch = 0;
        dossier.find(33, race);
        dossier.find(1, finding_at(Kind::Leak, 3, Severity::Warning));
        dossier.answer_wrongly(33);
        dossier.record(33).printed = std::string("\xff\x1b[2J\0!", 7);
    }
    SUBCASE("not compiled") { dossier.evidence = {dossier.evidence.cases, {finding_at(Kind::CompileError, 2)}, "w"}; }
    const LockedFolder folder;
    save_attempt(folder.path() / "kept.json", {dossier.evidence});
    const Attempt found = load_attempt(folder.path() / "kept.json", dossier.evidence.cases).value_or(Attempt{});
    CHECK(json_report({score(dossier.spec, found.evidence)}) == json_report({dossier.result()}));
}

// A field that is added to one of these stops this from compiling. Store it too, if scoring reads it.
[[maybe_unused]] static void count_stored_fields(const Evidence& evidence, const Record& record) {
    [[maybe_unused]] const auto& [e1, e2, e3, e4, e5, e6, e7, e8, e9, e10] = evidence;
    [[maybe_unused]] const auto& [r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12] = record;
    [[maybe_unused]] const auto& [f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13] = record.findings[0];
    [[maybe_unused]] const auto& [m1, m2, m3, m4, m5, m6, m7] = record.mismatches[0];
    [[maybe_unused]] const auto& [t1, t2, t3, t4, t5] = record.times;
}

TEST_CASE("evidence that is damaged, renamed or of other cases is not read") {
    Dossier dossier;
    dossier.find(33, finding_at(Kind::DataRace, 7));
    std::vector<SpecCase> cases = dossier.evidence.cases;
    const LockedFolder folder;
    const fs::path file = folder.path() / "kept.json";
    save_attempt(file, {dossier.evidence});
    REQUIRE(load_attempt(file, cases));
    const std::string text = read_file(file);
    CHECK(nlohmann::json::parse(text).at("format") == 2);

    write_file(folder.path() / "other.json", text);
    CHECK(!load_attempt(folder.path() / "other.json", cases));
    cases.pop_back();
    CHECK(!load_attempt(file, cases));
    for (const std::string& spoilt : {std::string(), text.substr(0, 150), edited(text, "\"line\":7", "\"line\":8"),
                                      edited(text, "\"format\":2", "\"format\":1")}) {
        write_file(file, spoilt);
        CHECK_MESSAGE(!load_attempt(file, dossier.evidence.cases), spoilt);
    }
}

TEST_CASE("a GPU is used only where it could add something") {
    Dossier dossier;
    const Policy pinned{.gpu = "H100"};
    CHECK(step_for(dossier, GpuOffer::None) == Step::None);
    CHECK(step_for(dossier, GpuOffer::Unpinned, pinned) == Step::OnGpu);
    SUBCASE("not for wrong code") {
        dossier.answer_wrongly(33);
        CHECK(step_for(dossier, GpuOffer::Suitable) == Step::None);
    }
    SUBCASE("for times from another model than the pinned one, once that is at hand") {
        dossier.add_gpu(100, "Tesla T4");
        CHECK(step_for(dossier, GpuOffer::Suitable) == Step::None);
        CHECK(step_for(dossier, GpuOffer::Unpinned, pinned) == Step::None);
        CHECK(step_for(dossier, GpuOffer::Suitable, pinned) == Step::OnGpu);
    }
    SUBCASE("for advisory times, if times count") {
        dossier.add_gpu(100);
        dossier.record(kTimedSize, Backend::Gpu).times.doubt = "another process was using the GPU";
        CHECK(step_for(dossier, GpuOffer::Suitable) == Step::OnGpu);
        CHECK(step_for(dossier, GpuOffer::Suitable, {.timing_counts = false}) == Step::None);
    }
    SUBCASE("after it had no room") {
        dossier.add_gpu(100);
        dossier.cut_short(kTimedSize, Kind::Unsupported, Backend::Gpu);
        CHECK(step_for(dossier, GpuOffer::Suitable) == Step::OnGpu);
    }
}

TEST_CASE("a failure that may be chance counts once it has come twice in one case") {
    const Attempt first = timing_out_at(33);
    CHECK(may_be_chance(first));
    CHECK(!may_be_chance(following(first, timing_out_at(33))));
    const Attempt second = following(first, timing_out_at(256));
    CHECK(may_be_chance(second));
    CHECK(!may_be_chance(following(second, timing_out_at(33))));
    CHECK(may_be_chance({.evidence = {.compile_findings = {finding_at(Kind::Limit)}}}));

    const PreparedExercise prepared{.spec = Dossier().spec};
    for (const Attempt& unsettled : {first, Attempt{.error = "no room"}})
        CHECK(next_step(prepared, {}, unsettled, BackendChoice::Auto, GpuOffer::None) == Step::OnCpu);
}

TEST_CASE("a spec's digest changes with what runs, and not with how that is scored") {
    const std::string digest = digest_of_spec(kCopySpec);
    for (const auto& edit : {std::pair("points: 4", "points: 5  # more"),
                             {"title: Copy", "title: Copying\ndeductions: {leak: 3}\nhints: [Think.]"},
                             {"at_least: 20", "at_least: 24"},
                             {"{n: 2048}", "\n    n: 2048"},
                             {"H100: 400", "H100: 500"}})
        CHECK_MESSAGE(digest_of_spec(edited(kCopySpec, edit.first, edit.second)) == digest, edit.second);
    for (const auto& edit : {std::pair("1, 33", "33, 1"),
                             {"{n: 2048}", "{n: 2048, points: 1}"},
                             {"type: float", "type: double"},
                             {"max_ratio: 1.5", "max_ratio: 2"},
                             {"title: Copy", "title: Copy\nwarnings: [leak]"}})
        CHECK_MESSAGE(digest_of_spec(edited(kCopySpec, edit.first, edit.second)) != digest, edit.second);
}

TEST_CASE("a regrade's cause names what has changed") {
    const LockedFolder folder;
    const PublishedKey published{.key = {.source = "a", .toolkit = "12.9"}, .stamp = "1"};
    write_published_keys(folder.path() / "add.tsv", {{"s001", published}});
    const PublishedKey before = read_published_keys(folder.path() / "add.tsv").at("s001");
    PublishedKey now = published;
    CHECK(cause_of_change(before, now, "it was timed again").empty());
    now.stamp = "2";
    CHECK(cause_of_change(before, now, "it was timed again") == "it was timed again");
    now.key = {.source = "b", .toolkit = "13.0"};
    CHECK(cause_of_change(before, now, "it was timed again") == "the file changed; the toolkit changed");
}

}  // namespace cugrade
