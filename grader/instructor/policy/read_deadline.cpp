// A policy's deadline, with its late penalty and its extensions.
#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cmath>

#include "grader/instructor/policy/sections.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::pair<std::string_view, int64_t> kTimeUnits[] = {{"minutes", 60},         {"mins", 60},
                                                               {"hours", 3600},         {"hrs", 3600},
                                                               {"days", kSecondsInDay}, {"weeks", 7 * kSecondsInDay}};

struct Duration {
    int64_t seconds = 0;
    bool is_whole_days = false;  // As it was written: 48 hours are not.
};

// "15 minutes", "2d" or "hour"
std::optional<Duration> duration_in(std::string_view text) {
    constexpr double kMostUnits = 1e6;
    if (text.starts_with('+')) text.remove_prefix(1);
    double count = 1;
    const std::string_view unit = trim({std::from_chars(text.begin(), text.end(), count).ptr, text.end()});
    if (count == 0 && unit.empty()) return Duration{};
    for (const auto& [name, seconds] : kTimeUnits) {
        if (unit.empty() || !name.starts_with(unit) || !(count >= 0 && count <= kMostUnits)) continue;
        const int64_t length = std::llround(count * static_cast<double>(seconds));
        return Duration{length, seconds >= kSecondsInDay && length % kSecondsInDay == 0};
    }
    return std::nullopt;
}

int64_t read_duration(const Field& field) {
    const std::optional<Duration> duration = duration_in(field.text());
    if (!duration)
        field.fail(fmt::format("expected minutes, hours or days, as in `2 hours`, but found `{}`.", field.scalar));
    return duration->seconds;
}

// The sign is demanded, because 0.1 and 10 could each mean a tenth, or points.
double read_percentage(const Field& field) {
    const std::string text = field.text();
    double percent = -1;
    const char* end = text.data() + text.size();
    if (trim({std::from_chars(text.data(), end, percent).ptr, end}) != "%" || !(percent >= 0 && percent <= 100))
        field.fail(fmt::format("expected a percentage from 0% to 100%, with its sign, but found `{}`.", text));
    return percent;
}

bool gives_seconds(std::string_view time) {
    const size_t colon = time.find(':');
    return colon != std::string_view::npos && colon + 3 < time.size() && time[colon + 3] == ':';
}

struct LastMoment {
    Instant instant = 0;
    std::optional<TimeZone> own_zone;
};

// Takes "Europe/Berlin" off the end.
std::optional<TimeZone> take_zone_name(std::string& text) {
    const size_t blank = text.rfind(' ');
    const std::string name = blank == std::string::npos ? "" : text.substr(blank + 1);
    if (!contains(name, "/") || std::isalpha(static_cast<unsigned char>(name[0])) == 0) return std::nullopt;
    text.resize(blank);
    return TimeZone::named(name);
}

// "23:59" lasts to the end of that minute, and a date alone to the end of that day.
LastMoment last_moment_of(std::string text, const TimeZone& usual_zone) {
    const std::optional<TimeZone> named = take_zone_name(text);
    const TimeZone& zone = named ? *named : usual_zone;
    const WrittenTime time = read_time(text, zone);
    if (!time.has_time_of_day) return {zone.first_reaching(read_time(text).instant + kSecondsInDay) - 1, named};
    LastMoment last{time.instant + (gives_seconds(text) ? 0 : 59), named};
    if (!time.utc_offset_seconds) return last;
    if (!named) last.own_zone = TimeZone(*time.utc_offset_seconds);
    if (last.own_zone->offset_at(time.instant) != *time.utc_offset_seconds) {
        throw Error(fmt::format("that is not the offset of {}, where it is then {}. Leave the offset out.", zone.name,
                                iso_time(time.instant, zone)));
    }
    return last;
}

// Days keep the deadline's time of day, also past a change of the clocks.
Instant extended_until(const std::string& text, Instant deadline, const TimeZone& zone) {
    const std::optional<Duration> more = duration_in(text);
    if (!more) return last_moment_of(text, zone).instant;
    if (!more->is_whole_days) return deadline + more->seconds;
    return zone.instant_showing(deadline + zone.offset_at(deadline) + more->seconds);
}

LatePenalty read_late_penalty(const Field& field) {
    field.with_keys({"penalty", "per", "grace", "cap"});
    LatePenalty late;
    if (const Field* penalty = field.find("penalty")) {
        late.percent = read_percentage(*penalty);
    } else {
        for (const std::string_view key : {"per", "cap"}) field.refuse(key, "this needs a `penalty`, such as 10%.");
    }
    if (const Field* per = field.find("per")) {
        late.period_seconds = read_duration(*per);
        if (late.period_seconds == 0) per->fail("this must be above 0.");
    }
    if (const Field* grace = field.find("grace")) late.grace_seconds = read_duration(*grace);
    if (const Field* cap = field.find("cap")) late.cap_percent = read_percentage(*cap);
    return late;
}

void read_extensions(const Field& field, Instant deadline, Policy& policy) {
    if (field.form == Field::Form::Empty) return;
    if (field.form != Field::Form::Map) field.fail("expected a line for each student, as in `s001: 2 days`.");
    for (const Field& entry : field.children) {
        const Instant until =
            read_at(entry, entry.text(), [&](auto& text) { return extended_until(text, deadline, policy.zone); });
        if (until < deadline)
            entry.fail(fmt::format("this is before the deadline, {}.", iso_time(deadline, policy.zone)));
        policy.extensions[entry.key] = until;
    }
}

}  // namespace

void read_deadline(const Field& root, Policy& policy) {
    const Field* deadline = root.find("deadline");
    if (deadline == nullptr) {
        for (const std::string_view key : {"late", "extensions"}) root.refuse(key, "this needs a `deadline`.");
        return;
    }
    const LastMoment time = read_at(*deadline, deadline->text(), [](auto& text) { return last_moment_of(text, {}); });
    // The machine's own zone would give other marks on a cluster than on a laptop.
    if (!time.own_zone) {
        deadline->fail(
            "a deadline needs its time and its offset from UTC or its zone, as in `2026-10-02 23:59 -07:00` or "
            "`2026-10-02 23:59 Europe/Berlin`.");
    }
    policy.deadline = time.instant;
    policy.zone = *time.own_zone;
    if (const Field* late = root.find("late")) policy.late = read_late_penalty(*late);
    if (const Field* extensions = root.find("extensions")) read_extensions(*extensions, time.instant, policy);
}

}  // namespace cugrade
