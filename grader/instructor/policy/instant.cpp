#include "grader/instructor/policy/instant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ctime>
#include <tuple>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr int kSecondsInHour = 3600;
constexpr std::string_view kDecimalDigits = "0123456789";

constexpr std::array<std::string_view, 12> kMonthNames = {"january",   "february", "march",    "april",
                                                          "may",       "june",     "july",     "august",
                                                          "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kDayNames = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};
constexpr std::array<std::string_view, 7> kFillerWords = {"t", "at", "of", "st", "nd", "rd", "th"};
// Not CST, IST or BST, each of which names several zones.
constexpr std::array<std::pair<std::string_view, int>, 12> kZoneHours = {{{"z", 0},
                                                                          {"utc", 0},
                                                                          {"gmt", 0},
                                                                          {"cet", 1},
                                                                          {"cest", 2},
                                                                          {"jst", 9},
                                                                          {"edt", -4},
                                                                          {"est", -5},
                                                                          {"mdt", -6},
                                                                          {"mst", -7},
                                                                          {"pdt", -7},
                                                                          {"pst", -8}}};

// The parts of a written time, before the order of its numbers is settled.
struct TimeParts {
    std::vector<std::string> numbers;  // Of the date.
    int named_month = 0;
    char date_separator = 0;
    std::optional<int> second_of_day;
    std::optional<int> utc_offset_seconds;
};

bool only_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of(kDecimalDigits) == std::string_view::npos;
}

std::string lower_case(std::string_view text) {
    std::string lowered;
    for (const unsigned char letter : text) lowered += static_cast<char>(std::tolower(letter));
    return lowered;
}

std::string_view take_run(std::string_view& text, std::string_view letters) {
    const std::string_view run = text.substr(0, text.find_first_not_of(letters));
    text.remove_prefix(run.size());
    return run;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

// From 1, by three letters or more; 0 for none.
template <size_t kCount>
int place_among(const std::array<std::string_view, kCount>& names, std::string_view word) {
    const auto found = std::find_if(names.begin(), names.end(), [&](auto name) { return name.starts_with(word); });
    return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

// "Z", "UTC", "+02:00", "-0700", "UTC+2", "PDT"
std::optional<int> read_utc_offset(std::string_view text) {
    const std::string lowered = lower_case(trim(text));
    for (const auto& [zone, hours] : kZoneHours) {
        if (lowered == zone) return hours * kSecondsInHour;
    }
    std::string_view rest = lowered;
    if (!take_prefix(rest, "utc")) take_prefix(rest, "gmt");
    const bool is_west = take_prefix(rest, "-");
    if (!is_west && !take_prefix(rest, "+")) return std::nullopt;
    std::string_view hours = before(rest, ":");
    std::string_view minutes = contains(rest, ":") ? after(rest, ":") : "00";
    if (rest.size() == 4 && only_digits(rest)) std::tie(hours, minutes) = std::pair(rest.substr(0, 2), rest.substr(2));
    if (!only_digits(hours) || !only_digits(minutes) || hours.size() > 2 || minutes.size() != 2) return std::nullopt;
    if (leading_number(hours) > 14 || leading_number(minutes) > 59) return std::nullopt;
    return (is_west ? -1 : 1) * (leading_number(hours) * kSecondsInHour + leading_number(minutes) * 60);
}

// Takes "4:15:30.5 pm" or "4 pm" off the text.
std::optional<int> take_clock(std::string_view& text) {
    std::array<int, 3> fields = {};
    for (int& field : fields) {
        const std::string_view digits = take_run(text, kDecimalDigits);
        if (digits.empty() || digits.size() > 2) return std::nullopt;
        field = leading_number(digits);
        if (!take_prefix(text, ":")) break;
    }
    if (text.find_first_of(".,") == 0 && only_digits(text.substr(1, 1))) {
        text.remove_prefix(1);
        take_run(text, kDecimalDigits);
    }
    take_run(text, " ");
    auto [hour, minute, second] = fields;
    const bool is_afternoon = take_prefix(text, "pm");
    if (is_afternoon || take_prefix(text, "am")) {
        if (hour > 12) return std::nullopt;
        hour = hour % 12 + (is_afternoon ? 12 : 0);
    }
    const int seconds = hour * kSecondsInHour + minute * 60 + second;
    return minute < 60 && second <= 60 && seconds <= kSecondsInDay ? std::optional(seconds) : std::nullopt;
}

// In lower case, with plain blanks, and with ISO's 20261002T161500 spelt out.
std::string plain_time(std::string_view written) {
    std::string text = lower_case(trim(written));
    for (const auto& [from, to] : {std::pair("\xc2\xa0", " "), {"\xe2\x80\xaf", " "}, {"a.m.", "am"}, {"p.m.", "pm"}})
        text = replace_all(text, from, to);
    if (text.find_first_not_of(kDecimalDigits) >= 8 && text.size() >= 8 && !only_digits(text.substr(8, 1))) {
        if (text.size() >= 15 && only_digits(text.substr(9, 6))) text.insert(13, ":").insert(11, ":");
        text.insert(6, "-").insert(4, "-");
    }
    return text;
}

std::optional<TimeParts> split_time(std::string_view text) {
    TimeParts parts;
    while (!text.empty()) {
        if (parts.second_of_day && !parts.utc_offset_seconds) {
            // After the clock may come a zone, and after that, from `date` and git, the year.
            for (const std::string_view zone : {text, before(text, " ")}) {
                if (!parts.utc_offset_seconds && (parts.utc_offset_seconds = read_utc_offset(zone)))
                    text.remove_prefix(zone.size());
            }
            if (parts.utc_offset_seconds) continue;
        }
        std::string_view rest = text;
        const std::string_view digits = take_run(rest, kDecimalDigits);
        const std::string_view next = trim(rest);
        if (!digits.empty() && (rest.starts_with(':') || next.starts_with("am") || next.starts_with("pm"))) {
            if (parts.second_of_day || !(parts.second_of_day = take_clock(text))) return std::nullopt;
        } else if (!digits.empty()) {
            if (digits.size() > 4) return std::nullopt;
            if (parts.numbers.empty() && !rest.empty()) parts.date_separator = rest[0];
            parts.numbers.emplace_back(digits);
            text = rest;
        } else if (const std::string_view word = take_run(text, "abcdefghijklmnopqrstuvwxyz"); !word.empty()) {
            const int month = place_among(kMonthNames, word);
            const bool is_filler = std::find(kFillerWords.begin(), kFillerWords.end(), word) != kFillerWords.end();
            if (month != 0 && parts.named_month == 0)
                parts.named_month = month;
            else if (!is_filler && place_among(kDayNames, word) == 0)
                return std::nullopt;
        } else if (contains(" ,./-", text.substr(0, 1))) {
            text.remove_prefix(1);
        } else {
            return std::nullopt;
        }
    }
    return parts.numbers.size() == (parts.named_month != 0 ? 2 : 3) ? std::optional(parts) : std::nullopt;
}

// What a date of three numbers, with the year last, says of itself.
DateOrder evident_order(const TimeParts& parts) {
    if (parts.named_month != 0 || parts.numbers[0].size() == 4) return DateOrder::Unknown;
    if (leading_number(parts.numbers[1]) > 12) return DateOrder::MonthFirst;
    // No country writes the month first with dots.
    const bool is_day_first = leading_number(parts.numbers[0]) > 12 || parts.date_separator == '.';
    return is_day_first ? DateOrder::DayFirst : DateOrder::Unknown;
}

// A day starts even where the clocks skip its midnight.
WrittenTime in_zone(ClockTime clock, bool has_time_of_day, const TimeZone& zone) {
    return {has_time_of_day ? zone.instant_showing(clock) : zone.first_reaching(clock), has_time_of_day};
}

// A cell that has lost its format holds the days since 30 December 1899.
std::optional<WrittenTime> read_day_count(std::string_view text, const TimeZone& zone) {
    constexpr double kDaysTo1970 = 25569;
    constexpr double kDaysTo2000 = 36526;
    constexpr double kDaysTo2100 = 73051;
    const std::string number = replace_all(text, ",", ".");
    double days = 0;
    const char* end = std::from_chars(number.data(), number.data() + number.size(), days).ptr;
    if (end != number.data() + number.size() || !(days >= kDaysTo2000 && days < kDaysTo2100)) return std::nullopt;
    return in_zone(std::llround((days - kDaysTo1970) * kSecondsInDay), !only_digits(text), zone);
}

}  // namespace

WrittenTime read_time(std::string_view text, const TimeZone& zone, DateOrder order) {
    const auto refusal = [&](std::string_view why) {
        return Error(
            fmt::format("`{}` {}. Write it as in 2026-10-02 16:15, or 2026-10-02 16:15 -07:00.", printable(text), why));
    };
    if (const std::optional<WrittenTime> counted = read_day_count(trim(text), zone)) return *counted;
    const std::optional<TimeParts> parts = split_time(plain_time(text));
    if (!parts) throw refusal("is not a date and time that cugrade can read");

    const bool is_year_first = parts->numbers[0].size() == 4;
    const std::string& year = is_year_first ? parts->numbers.front() : parts->numbers.back();
    int day = leading_number(is_year_first ? parts->numbers.back() : parts->numbers.front());
    int month = parts->named_month != 0 ? parts->named_month : leading_number(parts->numbers[1]);
    if (parts->named_month == 0 && !is_year_first) {
        if (year.size() == 2 && parts->date_separator == '-') throw refusal("could start with the year or end with it");
        if (const DateOrder evident = evident_order(*parts); evident != DateOrder::Unknown) order = evident;
        if (order == DateOrder::Unknown && day != month) throw refusal("could have the day or the month first");
        if (order == DateOrder::MonthFirst) std::swap(day, month);
    }
    std::tm date = {
        .tm_mday = day, .tm_mon = month - 1, .tm_year = leading_number(year) + (year.size() == 2 ? 100 : -1900)};
    const ClockTime midnight = ::timegm(&date);
    if (date.tm_mday != day || date.tm_mon != month - 1 || year.size() % 2 != 0)
        throw refusal("is not in the calendar");
    const ClockTime clock = midnight + parts->second_of_day.value_or(0);
    if (parts->utc_offset_seconds) return {clock - *parts->utc_offset_seconds, true, parts->utc_offset_seconds};
    return in_zone(clock, parts->second_of_day.has_value(), zone);
}

DateOrder date_order_of(const std::vector<std::string>& texts) {
    DateOrder order = DateOrder::Unknown;
    for (const std::string& text : texts) {
        const std::optional<TimeParts> parts = split_time(plain_time(text));
        const DateOrder evident = parts && parts->date_separator != '.' ? evident_order(*parts) : DateOrder::Unknown;
        if (evident == DateOrder::Unknown) continue;
        if (order != DateOrder::Unknown && order != evident) return DateOrder::Unknown;
        order = evident;
    }
    return order;
}

}  // namespace cugrade
