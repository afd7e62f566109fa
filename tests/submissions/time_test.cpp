#include "tests/submissions/class_folder.hpp"

namespace cugrade {

TEST_CASE("one moment, as platforms and spreadsheets write it") {
    constexpr Instant kMoment = 1792944900;
    CHECK(iso_time(kMoment) == "2026-10-25T16:15:00Z");
    CHECK(iso_time(kMoment, -9000) == "2026-10-25T13:45:00-02:30");
    for (const std::string text : {"2026-10-25T16:15:00Z",
                                   "2026-10-25T09:15:00.123456-07:00",
                                   "2026-10-25 16:15:00.123456000 Z",
                                   "2026-10-25 09:15:00 -0700",
                                   "20261025T161500Z",
                                   "2026-10-25 18:15",
                                   "2026/10/25 18:15",
                                   "2026-10-25 16:15 UTC",
                                   "2026-10-25 21:45 GMT+5:30",
                                   "2026-10-25 9:15 PDT",
                                   "Sunday, 25 October 2026, 6:15 PM",
                                   "Oct 25, 2026 at 6:15pm",
                                   "October 25th, 2026 6:15\xe2\x80\xafp.m.",
                                   "25-Oct-26 18:15",
                                   "25.10.2026 18:15:00",
                                   "10/25/26 6:15 PM",
                                   "25/10/2026 18:15",
                                   "Sun Oct 25 17:15:00 2026 +0100",
                                   "Sun Oct 25 16:15:00 UTC 2026",
                                   "46320,760416667"}) {
        INFO(text);
        CHECK(read_time(text, 7200).instant == kMoment);
    }
}

TEST_CASE("a time says what it left out") {
    CHECK(!read_time("2026-10-25").has_time_of_day);
    CHECK(!read_time("2026-10-25 10:00").utc_offset_seconds);
    CHECK(read_time("2026-10-25 10:00+02").utc_offset_seconds == 7200);
    CHECK(iso_time(read_time("2026-10-25 12:05 am").instant) == "2026-10-25T00:05:00Z");
    CHECK(iso_time(read_time("2026-10-25 12 pm").instant) == "2026-10-25T12:00:00Z");
    CHECK(iso_time(read_time("2026-10-25 24:00").instant) == "2026-10-26T00:00:00Z");
}

TEST_CASE("the order of day and month is never guessed") {
    CHECK_THROWS_WITH(read_time("2/10/2026"), doctest::Contains("`2/10/2026` could have the day or the month first"));
    CHECK(iso_time(read_time("2/2/2026").instant) == "2026-02-02T00:00:00Z");
    CHECK(iso_time(read_time("2/10/2026", 0, date_order_of({"", "10/25/2026"})).instant) == "2026-02-10T00:00:00Z");
    CHECK(iso_time(read_time("2/10/2026", 0, date_order_of({"25/10/2026"})).instant) == "2026-10-02T00:00:00Z");
    CHECK(date_order_of({"25/10/2026", "10/25/2026"}) == DateOrder::Unknown);
    for (const std::string text :
         {"", "soon", "26-10-02", "2026-02-30", "2026-13-01", "2026-10-25 25:00", "2026-10-25 10:61",
          "2026-10-25 13:00 pm", "2026-10-25 10:00 CST", "Oct 25", "16:15", "2026-10-25 10:00 +25"}) {
        INFO(text);
        CHECK_THROWS_AS(read_time(text), Error);
    }
}

TEST_CASE("daylight saving goes on after the last change that a zone's file lists") {
    const auto noon = [](const std::string& day, const char* zone) {
        return iso_time(read_time(day + " 12:00", TimeZone::named(zone)).instant).substr(11, 5);
    };
    for (const std::string year : {"2027", "2060"}) {
        CHECK(noon(year + "-01-15", "Europe/Berlin") == "11:00");
        CHECK(noon(year + "-07-15", "Europe/Berlin") == "10:00");
        CHECK(noon(year + "-07-15", "Europe/Dublin") == "11:00");
        CHECK(noon(year + "-01-15", "Australia/Sydney") == "01:00");
        CHECK(noon(year + "-07-15", "Asia/Kolkata") == "06:30");
    }
}

}  // namespace cugrade
