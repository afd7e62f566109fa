#include <date/tz.h>
#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/policy/time.hpp"
#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/text.hpp"

// Without this, the header of date 3.0.1 finds C++20's class of that name too, and does not compile.
namespace Posix {  // NOLINT(readability-identifier-naming)
using date::hh_mm_ss;
}
#include <date/ptz.h>

namespace cugrade {
namespace {

date::sys_seconds time_point_of(Instant instant) { return date::sys_seconds(std::chrono::seconds(instant)); }

std::string offset_text(int offset_seconds) {
    const int minutes = std::abs(offset_seconds) / 60;
    return fmt::format("{}{:02}:{:02}", offset_seconds < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

const date::time_zone* find_zone(const std::string& name) {
    std::vector<std::string> names;
    for (const date::time_zone& zone : date::get_tzdb().zones) {
        if (zone.name() == name) return &zone;
        names.push_back(zone.name());
    }
    throw Error(fmt::format("there is no time zone `{}`. Did you mean `{}`?", printable(name), nearest(name, names)));
}

// A zone's file lists the changes of the clocks up to some year: 2037, or in a "slim" file as early as 1996. Its last
// line has the rule for the years after that, which date's own reader ignores.
int offset_by_rule(const std::string& name, const std::string& rule, Instant instant) {
    // date reads no negative hour, which Greenland's rule has. So both changes, and the time, move an hour on.
    const std::string moved = replace_all(rule, "/-1,M10.5.0/0", "/0,M10.5.0/1");
    if (moved != rule) instant += 3600;
    try {
        return static_cast<int>(Posix::time_zone(moved).get_info(time_point_of(instant)).offset.count());
    } catch (const std::runtime_error&) {
        throw Error(fmt::format("cugrade cannot read the rule of {}, `{}`. Give an offset in place of the zone.", name,
                                printable(rule)));
    }
}

}  // namespace

TimeZone TimeZone::named(const std::string& name) {
    const fs::path database = "/usr/share/zoneinfo";
    if (!fs::exists(database / "UTC") || date::get_tzdb().zones.empty())
        throw Error(fmt::format("`{}` needs the tz database. Install tzdata, or give an offset.", printable(name)));
    const date::time_zone* listed = find_zone(name);
    const std::string rule = split(trim(read_file(database / name)), '\n').back();
    const date::sys_seconds last_change = listed->get_info(date::sys_days(date::year(3000) / 1 / 1)).begin;
    TimeZone zone;
    zone.name = name;
    zone.offset_at = [=](Instant instant) {
        if (time_point_of(instant) >= last_change && contains(rule, ",")) return offset_by_rule(name, rule, instant);
        return static_cast<int>(listed->get_info(time_point_of(instant)).offset.count());
    };
    return zone;
}

Instant TimeZone::instant_showing(ClockTime clock) const {
    const int earlier = offset_at(clock - kSecondsInDay);
    const int later = offset_at(clock + kSecondsInDay);
    const bool comes_before = offset_at(clock - earlier) == earlier;
    const bool comes_after = offset_at(clock - later) == later;
    if (earlier == later || comes_before != comes_after) return clock - (comes_before ? earlier : later);
    const std::string text = date::format("%F %T", time_point_of(clock));
    if (!comes_before)
        throw Error(fmt::format("{} never comes in {}: the clocks go forward past it. Give another time.", text, name));
    throw Error(
        fmt::format("{} comes twice in {}, as the clocks go back. Put {} after it for the first, or {} for the second.",
                    text, name, offset_text(earlier), offset_text(later)));
}

Instant TimeZone::first_reaching(ClockTime clock) const {
    const auto [least, most] = std::minmax({offset_at(clock - kSecondsInDay), offset_at(clock + kSecondsInDay)});
    Instant instant = clock - most;
    while (instant < clock - least && instant + offset_at(instant) < clock) ++instant;
    return instant;
}

std::string iso_time(Instant instant, const TimeZone& zone) {
    const int offset = zone.offset_at(instant);
    return date::format("%FT%T", time_point_of(instant + offset)) + (offset == 0 ? "Z" : offset_text(offset));
}

}  // namespace cugrade
