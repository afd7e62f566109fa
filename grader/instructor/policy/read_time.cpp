// date::parse needs to know the form of a time, and people write hundreds. So patterns find the parts, in any order.
#include <date/date.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <regex>

#include "grader/instructor/policy/time.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr int kSecondsInHour = 3600;

// The parts of a written time, before the order of its numbers is settled.
struct TimeParts {
    std::vector<std::string> numbers;  // Of the date.
    int named_month = 0;
    char date_separator = 0;
    std::optional<int> second_of_day;
    std::optional<int> utc_offset_seconds;
};

// The place, from 1, of the name that starts with this word of three letters or more; 0 for none.
int place_among(std::string_view names, const std::string& word) {
    const size_t found = word.size() < 3 ? std::string::npos : names.find(" " + word);
    return found == std::string::npos ? 0 : static_cast<int>(std::ranges::count(names.substr(0, found + 1), ' '));
}

// Takes "Z", "UTC", "+02:00", "-0700", "UTC+2" or "PDT" out of the text after a clock.
std::optional<int> take_utc_offset(std::string& text) {
    // Not CST, IST or BST, each of which names several zones.
    static const std::map<std::string, int> zone_hours = {{"z", 0},    {"utc", 0},  {"gmt", 0},  {"cet", 1},
                                                          {"cest", 2}, {"jst", 9},  {"edt", -4}, {"est", -5},
                                                          {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};
    static const std::regex offset(
        R"((?:^|[ ,])(?:(?:utc|gmt)?([-+])(0\d|1[0-4]|\d(?!\d))(?::?([0-5]\d))?|([a-z]+))(?= |$))");
    for (std::sregex_iterator match(text.begin(), text.end(), offset), end; match != end; ++match) {
        const std::smatch& found = *match;
        if (found[4].matched && !zone_hours.contains(found[4])) continue;
        const int hours = found[4].matched ? zone_hours.at(found[4]) : leading_number(found.str(2));
        const int seconds = (found[1] == "-" ? -1 : 1) * (hours * kSecondsInHour + leading_number(found.str(3)) * 60);
        text.erase(found.position(), found.length());
        return seconds;
    }
    return std::nullopt;
}

// Takes "4:15:30.5 pm" or "4 pm" out of the text, with its offset. A clock that is not valid is left there.
void take_clock(std::string& text, TimeParts& parts) {
    static const std::regex clock(R"((^|\D)(\d\d?)(?=:| *[ap]m)(?::(\d\d?))?(?::(\d\d?))?(?:[.,]\d+)? *([ap]m)?)");
    std::smatch found;
    if (!std::regex_search(text, found, clock)) return;
    const int hour = leading_number(found.str(2));
    const int minute = leading_number(found.str(3));
    const int second = leading_number(found.str(4));
    const int hour_of_day = found[5].matched ? hour % 12 + (found[5] == "pm" ? 12 : 0) : hour;
    const int seconds = hour_of_day * kSecondsInHour + minute * 60 + second;
    if ((found[5].matched && hour > 12) || minute >= 60 || second > 60 || seconds > kSecondsInDay) return;
    std::string rest = found.suffix();
    parts.second_of_day = seconds;
    parts.utc_offset_seconds = take_utc_offset(rest);
    text = found.prefix().str() + found.str(1) + " " + rest;
}

std::optional<TimeParts> split_time(std::string_view written) {
    constexpr size_t kLongest = 200;  // std::regex needs stack for each character.
    constexpr std::string_view kMonths =
        " january february march april may june july august september october november december";
    constexpr std::string_view kDays = " monday tuesday wednesday thursday friday saturday sunday";
    static const std::regex compact_date(R"(^(\d{4})(\d\d)(\d\d)(?!\d))");
    static const std::regex compact_clock(R"(^(\d{8}\D)(\d\d)(\d\d)(\d\d))");
    static const std::regex token(R"((\d{1,4})(?!\d)|\d+|[a-z]+|[^ ,./-])");
    std::string text(trim(written));
    if (text.size() > kLongest) return std::nullopt;
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    for (const auto& [from, to] : {std::pair("\xc2\xa0", " "), {"\xe2\x80\xaf", " "}, {"a.m.", "am"}, {"p.m.", "pm"}})
        text = replace_all(text, from, to);
    text = std::regex_replace(std::regex_replace(text, compact_clock, "$1$2:$3:$4"), compact_date, "$1-$2-$3");

    TimeParts parts;
    take_clock(text, parts);
    for (std::sregex_iterator match(text.begin(), text.end(), token), end; match != end; ++match) {
        const std::string word = match->str();
        if ((*match)[1].matched) {
            if (parts.numbers.empty()) parts.date_separator = text[match->position() + match->length()];
            parts.numbers.push_back(word);
        } else if (parts.named_month == 0 && place_among(kMonths, word) != 0) {
            parts.named_month = place_among(kMonths, word);
        } else if (place_among(kDays, word) == 0 && !contains(" t at of st nd rd th ", " " + word + " ")) {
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
    return in_zone(std::llround((days - kDaysTo1970) * kSecondsInDay), contains(number, "."), zone);
}

}  // namespace

WrittenTime read_time(std::string_view text, const TimeZone& zone, DateOrder order) {
    const auto refusal = [&](std::string_view why) {
        return Error(
            fmt::format("`{}` {}. Write it as in 2026-10-02 16:15, or 2026-10-02 16:15 -07:00.", printable(text), why));
    };
    if (const std::optional<WrittenTime> counted = read_day_count(trim(text), zone)) return *counted;
    const std::optional<TimeParts> parts = split_time(text);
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
    const auto calendar_day = date::year(leading_number(year) + (year.size() == 2 ? 2000 : 0)) / month / day;
    // date keeps only the low byte of a month or a day.
    if (!calendar_day.ok() || month > 12 || day > 31 || year.size() % 2 != 0) throw refusal("is not in the calendar");
    const ClockTime clock =
        date::sys_days(calendar_day).time_since_epoch().count() * kSecondsInDay + parts->second_of_day.value_or(0);
    if (parts->utc_offset_seconds) return {clock - *parts->utc_offset_seconds, true, parts->utc_offset_seconds};
    return in_zone(clock, parts->second_of_day.has_value(), zone);
}

DateOrder date_order_of(const std::vector<std::string>& texts) {
    DateOrder order = DateOrder::Unknown;
    for (const std::string& text : texts) {
        const std::optional<TimeParts> parts = split_time(text);
        const DateOrder evident = parts && parts->date_separator != '.' ? evident_order(*parts) : DateOrder::Unknown;
        if (evident == DateOrder::Unknown) continue;
        if (order != DateOrder::Unknown && order != evident) return DateOrder::Unknown;
        order = evident;
    }
    return order;
}

}  // namespace cugrade
