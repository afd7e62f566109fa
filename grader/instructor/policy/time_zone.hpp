// A zone's clocks: a fixed offset from UTC, or a place in the system's tz database, with its daylight saving.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace cugrade {

using Instant = int64_t;    // Seconds since 1970, in UTC.
using ClockTime = int64_t;  // What a wall clock and calendar show, counted as if they showed UTC.

constexpr int64_t kSecondsInDay = 86'400;

class TimeZone {
public:
    // Not explicit: an offset is a zone.
    TimeZone(int utc_offset_seconds = 0) : offsets_{{INT64_MIN, utc_offset_seconds}} {}

    // "Europe/Berlin". An unknown name is an Error that suggests the nearest. The C library reads the database, and
    // takes the name only from TZ, so no other thread may use the environment meanwhile.
    static TimeZone named(const std::string& name);

    const std::string& name() const { return name_; }  // Empty for a fixed offset.
    int offset_at(Instant instant) const;

    // The one moment at which the clocks show this. If they skip or repeat it, that is an Error that says so.
    Instant instant_showing(ClockTime clock) const;
    // The first moment at which they show this or later.
    Instant first_reaching(ClockTime clock) const;

private:
    std::string name_;
    std::map<Instant, int> offsets_;  // Each holds until the next.
};

// "2026-10-02T16:15:00Z", or "2026-10-02T09:15:00-07:00"
std::string iso_time(Instant instant, const TimeZone& zone = {});

}  // namespace cugrade
