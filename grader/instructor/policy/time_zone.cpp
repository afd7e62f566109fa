#include "grader/instructor/policy/time_zone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <optional>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

fs::path zone_database() {
    const char* folder = std::getenv("TZDIR");
    return fs::absolute(folder != nullptr && *folder != '\0' ? folder : "/usr/share/zoneinfo");
}

// Not posix/ or right/, which hold the same places again, the second with leap seconds.
std::vector<std::string> zone_names(const fs::path& database) {
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(database, absent)) {
        const std::string name = entry.path().lexically_relative(database);
        if (name[0] >= 'A' && name[0] <= 'Z' && entry.is_regular_file()) names.push_back(name);
    }
    std::sort(names.begin(), names.end());
    return names;
}

// The C library's local time, while this lasts.
class LocalClock {
public:
    explicit LocalClock(const fs::path& zone) {
        if (const char* earlier = std::getenv("TZ")) earlier_ = earlier;
        set(":" + zone.string());
    }
    LocalClock(const LocalClock&) = delete;
    LocalClock& operator=(const LocalClock&) = delete;
    ~LocalClock() { set(earlier_); }

    int offset_at(std::time_t instant) const {
        std::tm local = {};
        ::localtime_r(&instant, &local);
        return static_cast<int>(local.tm_gmtoff);
    }

    // The first moment after `before` with another offset, given that `after` has one.
    Instant change_between(Instant before, Instant after) const {
        while (after - before > 1) {
            const Instant middle = before + (after - before) / 2;
            (offset_at(middle) == offset_at(before) ? before : after) = middle;
        }
        return after;
    }

private:
    static void set(const std::optional<std::string>& zone) {
        if (zone)
            ::setenv("TZ", zone->c_str(), 1);
        else
            ::unsetenv("TZ");
        ::tzset();
    }

    std::optional<std::string> earlier_;
};

std::string clock_text(ClockTime clock, char between) {
    const std::time_t seconds = clock;
    std::tm time = {};
    ::gmtime_r(&seconds, &time);
    return fmt::format("{:04}-{:02}-{:02}{}{:02}:{:02}:{:02}", time.tm_year + 1900, time.tm_mon + 1, time.tm_mday,
                       between, time.tm_hour, time.tm_min, time.tm_sec);
}

std::string offset_text(int offset_seconds) {
    const int minutes = std::abs(offset_seconds) / 60;
    return fmt::format("{}{:02}:{:02}", offset_seconds < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

}  // namespace

TimeZone TimeZone::named(const std::string& name) {
    constexpr Instant kYear2000 = 946'684'800;
    constexpr Instant kYear2100 = 4'102'444'800;
    constexpr Instant kStride = 5 * kSecondsInDay;  // No place has changed its clocks twice in so short a time.

    // The C library would take an unknown name for UTC, in silence.
    const fs::path database = zone_database();
    const std::vector<std::string> names = zone_names(database);
    if (names.empty()) {
        throw Error(fmt::format("`{}` needs the tz database, but {} is empty or missing. Install the package tzdata.",
                                printable(name), database.string()));
    }
    if (!std::binary_search(names.begin(), names.end(), name))
        throw Error(
            fmt::format("there is no time zone `{}`. Did you mean `{}`?", printable(name), nearest(name, names)));

    const LocalClock clock(database / name);
    TimeZone zone(clock.offset_at(kYear2000));
    zone.name_ = name;
    for (Instant instant = kYear2000; instant < kYear2100; instant += kStride) {
        const int next = clock.offset_at(instant + kStride);
        if (next != zone.offset_at(instant)) zone.offsets_[clock.change_between(instant, instant + kStride)] = next;
    }
    return zone;
}

int TimeZone::offset_at(Instant instant) const { return std::prev(offsets_.upper_bound(instant))->second; }

Instant TimeZone::instant_showing(ClockTime clock) const {
    std::vector<Instant> instants;
    for (auto period = offsets_.begin(); period != offsets_.end(); ++period) {
        const Instant instant = clock - period->second;
        if (std::prev(offsets_.upper_bound(instant)) == period) instants.push_back(instant);
    }
    if (instants.size() == 1) return instants[0];
    if (instants.empty()) {
        throw Error(fmt::format("{} never comes in {}: the clocks go forward past it. Give another time.",
                                clock_text(clock, ' '), name_));
    }
    throw Error(fmt::format(
        "{} comes twice in {}, as the clocks go back. Put {} after it for the first, or {} for the second.",
        clock_text(clock, ' '), name_, offset_text(offset_at(instants[0])), offset_text(offset_at(instants[1]))));
}

Instant TimeZone::first_reaching(ClockTime clock) const {
    for (auto period = offsets_.begin();; ++period) {
        const Instant instant = std::max(period->first, clock - period->second);
        if (std::next(period) == offsets_.end() || instant < std::next(period)->first) return instant;
    }
}

std::string iso_time(Instant instant, const TimeZone& zone) {
    const int offset = zone.offset_at(instant);
    return clock_text(instant + offset, 'T') + (offset == 0 ? "Z" : offset_text(offset));
}

}  // namespace cugrade
