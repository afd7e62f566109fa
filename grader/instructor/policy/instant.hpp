// Times, as ISO 8601, grading platforms and spreadsheets write them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "grader/instructor/policy/time_zone.hpp"

namespace cugrade {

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
