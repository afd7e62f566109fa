#include <doctest/doctest.h>

#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

TEST_CASE("with no policy, every exercise counts at its spec's points") {
    FakeClass fake;
    CHECK(fake.policy().exercises.size() == 2);
    CHECK(fake.policy().max_total() == 20);
    fake.only = {"2"};
    CHECK(fake.policy().exercises.at(0).exercise.id == "copy");
    CHECK_FALSE(fake.policy().is_narrowed());
}

TEST_CASE("a policy gives each of its terms") {
    FakeClass fake;
    fake.set_policy(R"(title: Lab 1
exercises:
  copy: 30
  01-add: {hidden: {boundaries: [{n: [77, 78]}], correctness: [{n: 512}]}}
deadline: 2026-10-02 23:59 -07:00
late: {penalty: 2.5%, per: hour, grace: 15 min, cap: 40 %}
extensions: {a: 2 days, b: 2026-10-05, c: "2026-10-05 12:00:00"}
seed: 18446744073709551615
timing: {gpu: H100, toolkit: 12.10}
roster: ../class/roster.csv
gradebook: {file: moodle.csv, grade_column: Bewertung})");
    const Policy policy = fake.policy();
    CHECK(policy.exercises.at(0).max_points == 30);
    CHECK(policy.max_total() == 40);
    CHECK(policy.exercises.at(1).hidden_cases.size() == 3);
    CHECK(policy.exercises.at(1).hidden_cases.back().part == Part::Correctness);
    CHECK(policy.exercises.at(1).spec.cases.size() == 4);
    CHECK(iso_time(policy.deadline.value_or(0)) == "2026-10-03T06:59:59Z");
    CHECK(iso_time(policy.extensions.at("a")) == "2026-10-05T06:59:59Z");
    CHECK(iso_time(policy.extensions.at("b")) == "2026-10-06T06:59:59Z");
    CHECK(iso_time(policy.extensions.at("c")) == "2026-10-05T19:00:00Z");
    CHECK(policy.late.percent == 2.5);
    CHECK(policy.late.period_seconds == 3600);
    CHECK(policy.late.grace_seconds == 900);
    CHECK(policy.late.cap_percent == 40);
    CHECK(policy.seed == UINT64_MAX);
    CHECK(policy.toolkit == "12.10");
    CHECK(policy.roster == fake.path("../class/roster.csv").lexically_normal());
    CHECK(policy.gradebook == fake.path("moodle.csv"));
    CHECK(policy.grade_column == "Bewertung");

    fake.only = {"add"};
    CHECK(fake.policy().is_narrowed());
    CHECK(fake.policy().max_total() == 10);
}

TEST_CASE("the digest of hidden cases follows the cases, not the points or the layout") {
    FakeClass fake;
    const auto digest = [&](const std::string& terms) {
        fake.set_policy("exercises:\n  add:\n    " + terms);
        return fake.policy().exercises.at(0).hidden_digest;
    };
    const std::string first = digest("hidden: {boundaries: [{n: 7}]}");
    CHECK(digest("points: 3\n    hidden:\n      boundaries:\n        - n: 7  # prime") == first);
    CHECK(digest("hidden: {boundaries: [{n: 8}]}") != first);
    CHECK(digest("hidden: {correctness: [{n: 7}]}") != first);
    CHECK(digest("points: 3").empty());
}

TEST_CASE("a fault in a policy is named, with its line") {
    const std::string deadline = "deadline: 2026-10-02 23:59 Z\n";
    const std::pair<std::string, std::string> faults[] = {
        {"dedline: x", ":2: dedline: unknown key. Did you mean `deadline`?"},
        {"exercises: [ad]", ":2: exercises: there is no exercise `ad`. Did you mean `add`?"},
        {"exercises: {add: 1, 01-add: 2}", "add is listed twice"},
        {"exercises: {add: -1}", "must not be negative"},
        {"exercises:\n  - add: 1", ":3: exercises: to give an exercise points"},
        {"exercises: []", "expected a line for each exercise"},
        {"exercises:\n  add:\n    hidden: {boundaries: [{m: 1}]}", ":4: m: unknown key"},
        {"exercises:\n  add:\n    hidden: {boundaries: [{n: 2^30}]}", ":4:"},
        {"exercises:\n  add:\n    hidden: {timing: [{n: 1}]}", ":4: timing: unknown key"},
        {"deadline: 2026-10-02 23:59", ":2: deadline: a deadline needs its time and its offset"},
        {"deadline: soon", ":2: deadline: "},
        {"late: {penalty: 10%}", "this needs a `deadline`"},
        {deadline + "late: {penalty: 0.1}", ":3: penalty: expected a percentage"},
        {deadline + "late: {penalty: 10%, per: 2}", ":3: per: expected minutes, hours or days"},
        {deadline + "late: {penalty: 10%, per: 0 days}", "must be above 0"},
        {deadline + "late: {cap: 10%}", "this needs a `penalty`"},
        {deadline + "extensions: {a: 2025-10-05}", ":3: a: this is before the deadline"},
        {"seed: 1.5", "expected a whole number"},
        {"timing: {toolkit: CUDA 13}", "expected nvcc's version"}};
    FakeClass fake;
    for (const auto& fault : faults) {
        fake.set_policy(fault.first);
        const std::string error = error_of([&] { fake.policy(); });
        INFO(fault.first, " gave ", error);
        CHECK(contains(error, fault.second));
    }
    fake.write("policy.yaml", "format: 2\nnew_key: 1\n");
    CHECK(contains(error_of([&] { fake.policy(); }), "reads only format 1"));
    fake.write("policy.yaml", "title: Lab\n");
    CHECK(contains(error_of([&] { fake.policy(); }), "starts with `format: 1`"));
    fake.set_policy("exercises: [add]");
    fake.only = {"copy"};
    CHECK(contains(error_of([&] { fake.policy(); }), "copy was asked for, but is not listed"));
}

TEST_CASE("the example class's files load against the course") {
    const Course course(source_folder());
    const Policy policy = load_policy(source_folder() / "examples/class/policy.yaml", course);
    CHECK(policy.max_total() == 20);
    CHECK(load_overrides(policy, course, "out").size() == 4);
    const LockedFolder out;
    CHECK_NOTHROW(check_publishing(policy, out.path()));
}

}  // namespace
}  // namespace cugrade
