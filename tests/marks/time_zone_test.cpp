// In 2026, Berlin's clocks go from 02:00 to 03:00 on 29 March, and from 03:00 to 02:00 on 25 October.
#include <doctest/doctest.h>

#include "grader/instructor/submissions/platforms.hpp"
#include "grader/instructor/submissions/roster.hpp"
#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

Policy policy_with(const std::string& keys) {
    FakeClass fake;
    fake.set_policy(keys);
    return fake.policy();
}

TEST_CASE("a deadline takes the offset that its zone has on that day") {
    const std::pair<std::string, std::string> deadlines[] = {
        {"2026-10-23 23:59 Europe/Berlin", "2026-10-23T21:59:59Z"},
        {"2026-10-25 23:59 Europe/Berlin", "2026-10-25T22:59:59Z"},
        {"2026-10-25 02:30 +01:00 Europe/Berlin", "2026-10-25T01:30:59Z"},
        {"2026-03-29 03:00:00 Europe/Berlin", "2026-03-29T01:00:00Z"},
        {"2026-03-29 Europe/Berlin", "2026-03-29T21:59:59Z"},
        {"July 1, 2050 5 pm America/Los_Angeles", "2050-07-02T00:00:59Z"},
        {"2026-01-15 12:00 Australia/Adelaide", "2026-01-15T01:30:59Z"},
        // There the clocks go forward on Saturday at 23:00, which the zone's rule writes as hour -1 of Sunday.
        {"2050-03-26 22:59 America/Nuuk", "2050-03-27T00:59:59Z"},
        {"2050-03-27 00:00:00 America/Nuuk", "2050-03-27T01:00:00Z"},
        {"2050-10-29 22:59 America/Scoresbysund", "2050-10-29T23:59:59Z"},
        {"2050-10-30 00:00:00 America/Scoresbysund", "2050-10-30T02:00:00Z"},
        // There the clocks go back at midnight, so the day has its last hour twice.
        {"2024-04-06 America/Santiago", "2024-04-07T03:59:59Z"}};
    for (const auto& [written, meant] : deadlines)
        CHECK(iso_time(policy_with("deadline: " + written).deadline.value_or(0)) == meant);
}

TEST_CASE("extensions follow the deadline's zone past a change of the clocks") {
    const Policy policy = policy_with(R"(deadline: 2026-10-23 23:59 Europe/Berlin
extensions: {a: 2 days, b: 48 hours, c: 2026-10-25, d: "2026-10-26 12:00", e: "2026-10-26 12:00 Asia/Tokyo"})");
    const auto until = [&](const char* who) { return iso_time(policy.extensions.at(who), policy.zone); };
    CHECK(until("a") == "2026-10-25T23:59:59+01:00");
    CHECK(until("b") == "2026-10-25T22:59:59+01:00");
    CHECK(until("c") == "2026-10-25T23:59:59+01:00");
    CHECK(until("d") == "2026-10-26T12:00:59+01:00");
    CHECK(until("e") == "2026-10-26T04:00:59+01:00");
}

TEST_CASE("a time that is skipped or repeated, and a zone that is unknown, are errors") {
    const std::pair<std::string, std::string> faults[] = {
        {"2026-03-29 02:30 Europe/Berlin", ":2: deadline: 2026-03-29 02:30:00 never comes in Europe/Berlin"},
        {"2026-10-25 02:30 Europe/Berlin", "Put +02:00 after it for the first, or +01:00 for the second"},
        {"2026-10-24 02:30 Europe/Berlin\nextensions: {a: 1 day}", ":3: a: 2026-10-25 02:30:59 comes twice"},
        {"2026-10-02 12:00 +01:00 Europe/Berlin", "that is not the offset of Europe/Berlin"},
        {"2026-10-02 12:00 europe/berlin", "Did you mean `Europe/Berlin`?"},
        {"2026-10-02 12:00 Europe/../UTC", "there is no time zone"}};
    for (const auto& fault : faults) {
        const std::string error = error_of([&] { policy_with("deadline: " + fault.first); });
        CHECK_MESSAGE(contains(error, fault.second), error);
    }
}

TEST_CASE("a roster's times and Blackboard's are in that zone") {
    const TimeZone berlin = TimeZone::named("Europe/Berlin");
    const FakeClass fake;
    fake.write("roster.csv", "id,time\ns1,2026-10-24 12:00\ns2,2026-10-25 12:00\n");
    const std::vector<RosterRow> rows = read_roster(fake.path("roster.csv"), berlin);
    CHECK(iso_time(rows.at(0).student.submitted_at.value_or(0)) == "2026-10-24T10:00:00Z");
    CHECK(iso_time(rows.at(1).student.submitted_at.value_or(0)) == "2026-10-25T11:00:00Z");
    fake.write("roster.csv", "id,time\ns1,2026-10-25 02:30\n");
    CHECK(contains(error_of([&] { read_roster(fake.path("roster.csv"), berlin); }), "comes twice"));

    std::vector<fs::path> entries = {"Lab_s1_attempt_2026-10-25-02-30-00_add.cu"};
    const std::vector<Upload> uploads = take_blackboard_uploads(entries, berlin);
    CHECK(iso_time(uploads.at(0).submitters.at(0).submitted_at.value_or(0)) == "2026-10-25T00:30:00Z");
}

}  // namespace
}  // namespace cugrade
