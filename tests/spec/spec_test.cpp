#include <bit>
#include <cmath>

#include "harness/base/text.hpp"
#include "tests/spec/sample.hpp"

namespace cugrade {
namespace {

std::string names_of(const std::vector<SpecCase>& cases) {
    std::vector<std::string> names;
    names.reserve(cases.size());
    for (const SpecCase& one : cases) names.push_back(one.run.name);
    return join(names, "; ");
}

TEST_CASE("every key reaches the spec, and the rest have their defaults") {
    const Spec spec = load_text(kSample);
    CHECK(spec.title == "Scaled rows");
    CHECK(spec.arch == "compute_75");
    CHECK(!spec.host_pointers);
    CHECK(spec.max_score() == 10);
    REQUIRE(spec.parameters.size() == 6);
    CHECK(spec.parameters[1].type == ElementType::Uint8);
    CHECK(spec.parameters[2].role == Role::Output);
    CHECK(name_of(spec.efficiency.at(0).measure) == "active_lanes");
    CHECK(spec.efficiency[0].hint == "Fill the warps.");
    CHECK(spec.rules.at(0).every_case);
    CHECK(spec.rules[0].says == "One block a row.");
    CHECK(spec.rules.at(1).measure == Measure::GlobalLoadBytes);
    CHECK(spec.rules[1].of == "in");
    CHECK(!spec.rules[1].every_case);
    CHECK(spec.timing.value().zero_ratio == 4.5);
    CHECK(spec.timing.value().max_us.at("H100") == 200);
    CHECK(spec.deductions.at(Kind::DataRace) == 3);
    CHECK(spec.deductions.at(Kind::BrokenRule) == 2);
    CHECK(spec.deductions.at(Kind::InputModified) == 2);
    CHECK(spec.deductions.at(Kind::Leak) == 1);
    CHECK(spec.warnings == std::set{Kind::Leak});
    CHECK(spec.finding_hints.at(Kind::OutOfBounds) == "Mind the edge.");
    CHECK(join(spec.hints, " ") == "First. Second.");
    CHECK(load_text(std::string(kSample) + "arch: compute_90a\n").arch == "compute_90a");
}

TEST_CASE("cases come in order, named by the sizes that they give") {
    const auto cases = make_cases(load_text(edited(kSample, "[5, 7]", "[8, 8]")), 1);
    CHECK(names_of(cases) ==
          "rows=2, cols=32; rows=2, cols=64; rows=4, cols=32; rows=4, cols=64; rows=3, cols=70, pitch=71; "
          "rows=8, cols=9; rows=4097, cols=5000; rows=8, cols=128; rows=4000, cols=8000");
    for (size_t index = 0; index < cases.size(); ++index) {
        CHECK(cases[index].counted == (index == 7));
        CHECK(cases[index].run.large == (index == 6 || index == 8));
    }
    CHECK(cases.at(4).part == Part::Boundaries);
    CHECK(cases.at(8).part == Part::Timing);
    CHECK(cases[6].variables.at("pitch") == 5008);
}

TEST_CASE("a case holds its arguments' shapes, values and tolerances") {
    const auto arguments = make_cases(load_text(kSample), 1).at(4).run.arguments;
    CHECK(arguments[0].scalar_bits == std::bit_cast<uint32_t>(-0.5F));
    CHECK(arguments[1].shape == std::vector<uint64_t>{3, 71});
    CHECK(arguments[1].values.max == 255);
    CHECK(arguments[1].values.whole);
    CHECK(!arguments[1].poisoned);
    CHECK(arguments[2].poisoned);
    CHECK(arguments[2].tolerance.absolute == doctest::Approx(7e-5).scale(0));
    CHECK(arguments[2].tolerance.relative == 0);
    CHECK(arguments[4].scalar_bits == 70);
}

TEST_CASE("a seed fixes the cases, and random sizes reach both ends") {
    const Spec spec = load_text(kSample);
    std::set<std::string> names;
    std::set<uint64_t> seeds;
    for (uint64_t seed = 0; seed < 200; ++seed) {
        const auto cases = make_cases(spec, seed);
        CHECK(names_of(cases) == names_of(make_cases(spec, seed)));
        names.insert(cases.at(5).run.name);
        for (const SpecCase& one : cases) seeds.insert(one.run.seed);
    }
    CHECK(join({names.begin(), names.end()}, "; ") ==
          "rows=5, cols=6; rows=5, cols=7; rows=5, cols=8; rows=5, cols=9; rows=6, cols=7; rows=6, cols=8; "
          "rows=6, cols=9; rows=7, cols=8; rows=7, cols=9");
    CHECK(seeds.size() == 200 * 9);
}

TEST_CASE("a sum's input thins out only when it must") {
    const auto cases = make_cases(load_text(R"(format: 1
title: Sum
sizes: [n]
arguments:
  - {name: in, type: float, role: input, shape: [n],
     values: {min: -1, max: 1, whole: true, nonzero: true, abs_sum_at_most: 4096}}
  - {name: out, type: float, role: output, shape: [1], starts_at: 0}
correctness: {points: 1, cases: [{n: 4096}, {n: 100000, large: true}]}
)"),
                                  1);
    CHECK(cases.at(0).counted);
    CHECK(cases[0].run.arguments[0].values.density == 1);
    const Argument& out = cases[0].run.arguments[1];
    CHECK(!out.poisoned);
    CHECK(generate<float>(out.values, 1, 0) == 0);
    CHECK(out.tolerance.relative == 1e-5);
    for (uint64_t key = 0; key < 10; ++key) {
        double sum = 0;
        for (uint64_t index = 0; index < 100000; ++index) {
            sum += std::abs(generate<float>(cases.at(1).run.arguments[0].values, random_bits(key, 0), index));
        }
        CHECK(sum <= 4096);
        CHECK(sum > 3000);
    }
}

TEST_CASE("only short buffers get fractions") {
    const std::string text =
        edited(edited(kSample, "uint8", "float"), "max: 255", "max: 255, whole: true, fractions_up_to: 64");
    const auto cases = make_cases(load_text(text), 1);
    CHECK(!cases.at(0).run.arguments[1].values.whole);
    CHECK(cases.at(1).run.arguments[1].values.whole);
}

TEST_CASE("a spec saved on Windows reads the same") {
    const std::string crlf = join(split(kSample, '\n'), "\r\n");
    std::string utf16 = "\xff\xfe";
    for (const char letter : crlf) utf16 += {letter, '\0'};
    for (const std::string& content : {crlf, "\xef\xbb\xbf" + crlf, utf16, "---\n" + crlf + "---\n"}) {
        const Spec spec = load_text(content);
        CHECK(spec.title == "Scaled rows");
        CHECK(spec.finding_hints.at(Kind::OutOfBounds) == "Mind the edge.");
        CHECK(names_of(make_cases(spec, 1)) == names_of(make_cases(load_text(kSample), 1)));
    }
}

}  // namespace
}  // namespace cugrade
