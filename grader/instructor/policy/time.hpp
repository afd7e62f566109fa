// Times and zones, as ISO 8601, grading platforms and spreadsheets write them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cugrade {

using Instant = int64_t;    // Seconds since 1970, in UTC.
using ClockTime = int64_t;  // What a wall clock and calendar show, counted as if they showed UTC.

constexpr int64_t kSecondsInDay = 86'400;

// A fixed offset from UTC, or a place in the system's tz database, with its daylight saving.
struct TimeZone {
    // Not explicit: an offset is a zone.
    TimeZone(int utc_offset_seconds = 0) : offset_at([=](Instant) { return utc_offset_seconds; }) {}
    // "Europe/Berlin". An unknown name is an Error that suggests the nearest.
    static TimeZone named(const std::string& name);

    // The one moment at which the clocks show this. If they skip or repeat it, that is an Error that says so.
    Instant instant_showing(ClockTime clock) const;
    // The first moment at which they show this or later.
    Instant first_reaching(ClockTime clock) const;

    std::string name;  // Empty for a fixed offset.
    std::function<int(Instant)> offset_at;
};

// "2026-10-02T16:15:00Z", or "2026-10-02T09:15:00-07:00"
std::string iso_time(Instant instant, const TimeZone& zone = {});

enum class DateOrder : uint8_t { Unknown, DayFirst, MonthFirst };

struct WrittenTime {
    Instant instant = 0;           // For a date alone, the start of that day.
    bool has_time_of_day = false;  // A deadline without one probably means the day's end.
    std::optional<int> utc_offset_seconds;
};

// Reads "2026-10-02T16:15:00-07:00", "2026-10-02 16:15:00.123 Z", "Friday, 2 October 2026, 4:15 PM", "2.10.2026 16:15",
// "10/25/2026 4:15 pm" and the like. The zone is for a time that gives no offset. Anything else, such as 2/10/2026 in
// an unknown order, is an Error that quotes the text; put the place before it.
WrittenTime read_time(std::string_view text, const TimeZone& zone = {}, DateOrder order = DateOrder::Unknown);

// The order that the dates of one column show between them, as 25/10/2026 does.
DateOrder date_order_of(const std::vector<std::string>& texts);

}  // namespace cugrade
