#include "grader/instructor/author/expectations.hpp"

#include <doctest/doctest.h>

namespace cugrade {
namespace {

ExerciseResult found_at(Verdict verdict, Kind kind, int line, Severity severity = Severity::Error) {
    return {.verdict = verdict, .findings = {{.kind = kind, .severity = severity, .where = {"kernel.cu", line}}}};
}

CheckStatus status_of(const Label& label, const ExerciseResult& result) { return check_mistake(label, result).status; }

}  // namespace

TEST_CASE("a mistake has to get its kind, its severity and its line") {
    const Label race{.kinds = {Kind::DataRace, Kind::WrongOutput}, .marked_lines = {7}};
    CHECK(status_of(race, found_at(Verdict::Fail, Kind::DataRace, 7)) == CheckStatus::Ok);
    CHECK(status_of(race, found_at(Verdict::Fail, Kind::WrongOutput, 0)) == CheckStatus::Ok);
    CHECK(status_of(race, found_at(Verdict::Fail, Kind::OutOfBounds, 7)) == CheckStatus::Broken);
    CHECK(status_of(race, found_at(Verdict::Pass, Kind::DataRace, 7, Severity::Warning)) == CheckStatus::Broken);
    const CourseCheck misplaced = check_mistake(race, found_at(Verdict::Fail, Kind::DataRace, 9));
    CHECK(misplaced.status == CheckStatus::Broken);
    CHECK(misplaced.message.find("line 9") != std::string::npos);
}

TEST_CASE("code labelled as right or slow must not fail") {
    ExerciseResult result = found_at(Verdict::Slow, Kind::Inefficient, 3);
    CHECK(status_of({.kinds = {Kind::Inefficient}}, result) == CheckStatus::Ok);
    CHECK(status_of({}, result) == CheckStatus::Ok);
    result.verdict = Verdict::Fail;
    CHECK(status_of({.kinds = {Kind::Inefficient}}, result) == CheckStatus::Broken);
    CHECK(status_of({}, result) == CheckStatus::Broken);
}

TEST_CASE("a stub that earns half of the points, with timing or without, is not recorded") {
    ExerciseResult result = found_at(Verdict::Slow, Kind::Inefficient, 3);
    result.max_score = 10;
    result.unmeasured = 2;
    result.parts = {{.part = Part::Timing, .max_score = 2, .unmeasured = 2}};
    result.score = 3.9;
    CHECK(check_stub(result, true, true).status == CheckStatus::Ok);
    result.score = 4;
    CHECK(check_stub(result, true, true).status == CheckStatus::Broken);
    CHECK(check_stub(result, true, false).status == CheckStatus::Open);
}

TEST_CASE("an answer with no estimate is a fault where the efficiency point needs one") {
    ExerciseResult result{.verdict = Verdict::Pass};
    CHECK(check_solution_without_gpu(result, {.limits_at_timed_size = true}).status == CheckStatus::Broken);
    CHECK(check_solution_without_gpu(result, {}).status == CheckStatus::Open);
    result.estimate = {.student = {.us = 143}, .ratio = 0.5};
    CHECK(
        check_solution_without_gpu(result, {.limits_at_timed_size = true}).message.ends_with("estimate 140 µs, 0.50×"));
}

TEST_CASE("only what the unmeasured part could show is left open") {
    const ExerciseResult untimed{.verdict = Verdict::Pass, .parts = {{.part = Part::Timing, .unmeasured = 2}}};
    CHECK(status_of({.kinds = {Kind::TooSlow}}, untimed) == CheckStatus::Open);
    CHECK(status_of({.kinds = {Kind::WrongOutput}}, untimed) == CheckStatus::Broken);
    const ExerciseResult unrun{.verdict = Verdict::Pass, .parts = {{.part = Part::Boundaries, .unmeasured = 1}}};
    CHECK(status_of({.kinds = {Kind::WrongOutput}}, unrun) == CheckStatus::Open);
    CHECK(status_of({.kinds = {Kind::Inefficient}}, unrun) == CheckStatus::Broken);
}

}  // namespace cugrade
