#include "grader/instructor/author/claims.hpp"

#include <doctest/doctest.h>

namespace cugrade {
namespace {

ExerciseResult found_at(Verdict verdict, Kind kind, int line, Severity severity = Severity::Error) {
    return {.verdict = verdict, .findings = {{.kind = kind, .severity = severity, .where = {"kernel.cu", line}}}};
}

Standing standing_of(const Label& label, const ExerciseResult& result) {
    return mistake_claim("", label, result).standing;
}

}  // namespace

TEST_CASE("a mistake has to get its kind, its severity and its line") {
    const Label race{.kinds = {Kind::DataRace, Kind::WrongOutput}, .marked_lines = {7}};
    CHECK(standing_of(race, found_at(Verdict::Fail, Kind::DataRace, 7)) == Standing::Holds);
    CHECK(standing_of(race, found_at(Verdict::Fail, Kind::WrongOutput, 0)) == Standing::Holds);
    CHECK(standing_of(race, found_at(Verdict::Fail, Kind::OutOfBounds, 7)) == Standing::Broken);
    CHECK(standing_of(race, found_at(Verdict::Pass, Kind::DataRace, 7, Severity::Warning)) == Standing::Broken);
    const Claim misplaced = mistake_claim("", race, found_at(Verdict::Fail, Kind::DataRace, 9));
    CHECK(misplaced.standing == Standing::Broken);
    CHECK(misplaced.says.find("line 9") != std::string::npos);
}

TEST_CASE("code labelled as right or slow must not fail") {
    ExerciseResult result = found_at(Verdict::Slow, Kind::Inefficient, 3);
    CHECK(standing_of({.kinds = {Kind::Inefficient}}, result) == Standing::Holds);
    CHECK(standing_of({}, result) == Standing::Holds);
    result.verdict = Verdict::Fail;
    CHECK(standing_of({.kinds = {Kind::Inefficient}}, result) == Standing::Broken);
    CHECK(standing_of({}, result) == Standing::Broken);
}

TEST_CASE("a stub that earns half of the points, with timing or without, is not recorded") {
    ExerciseResult result = found_at(Verdict::Slow, Kind::Inefficient, 3);
    result.max_score = 10;
    result.unmeasured = 2;
    result.parts = {{.part = Part::Timing, .max_score = 2, .unmeasured = 2}};
    result.score = 3.9;
    CHECK(stub_claim(result, true, true).standing == Standing::Holds);
    result.score = 4;
    CHECK(stub_claim(result, true, true).standing == Standing::Broken);
    CHECK(stub_claim(result, true, false).standing == Standing::Open);
}

TEST_CASE("only what the unmeasured part could show is left open") {
    const ExerciseResult untimed{.verdict = Verdict::Pass, .parts = {{.part = Part::Timing, .unmeasured = 2}}};
    CHECK(standing_of({.kinds = {Kind::TooSlow}}, untimed) == Standing::Open);
    CHECK(standing_of({.kinds = {Kind::WrongOutput}}, untimed) == Standing::Broken);
    const ExerciseResult unrun{.verdict = Verdict::Pass, .parts = {{.part = Part::Boundaries, .unmeasured = 1}}};
    CHECK(standing_of({.kinds = {Kind::WrongOutput}}, unrun) == Standing::Open);
    CHECK(standing_of({.kinds = {Kind::Inefficient}}, unrun) == Standing::Broken);
}

}  // namespace cugrade
