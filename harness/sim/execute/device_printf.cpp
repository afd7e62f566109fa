#include "harness/sim/execute/device_printf.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

namespace cugrade::sim {
namespace {

constexpr int kWidest = 1000;

std::string_view take_any_of(std::string_view& text, std::string_view letters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
    text.remove_prefix(taken.size());
    return taken;
}

std::string take_width(std::string_view& format, const PrintfSource& source) {
    if (format.starts_with('*')) {
        format.remove_prefix(1);
        return std::to_string(std::clamp(static_cast<int32_t>(source.next_argument(4)), -kWidest, kWidest));
    }
    return std::string(take_any_of(format, "0123456789").substr(0, 3));
}

// The pattern is rebuilt from checked parts, so the student's text never reaches snprintf as a format.
template <class Value>
std::string printed(const std::string& pattern, Value value) {
    std::array<char, 4096> text{};
    const int length = std::snprintf(text.data(), text.size(), pattern.c_str(), value);
    return {text.data(), std::min<size_t>(std::max(length, 0), text.size() - 1)};
}

std::string convert(std::string_view& format, const PrintfSource& source) {
    const std::string_view start = format;
    format.remove_prefix(1);
    std::string pattern = "%" + std::string(take_any_of(format, "-+ #0"));
    pattern += take_width(format, source);
    if (format.starts_with('.')) {
        format.remove_prefix(1);
        const std::string precision = take_width(format, source);
        if (!precision.starts_with('-')) pattern += "." + precision;
    }
    const std::string_view size = take_any_of(format, "hlzjt");
    const char letter = format.empty() ? '\0' : format[0];
    format.remove_prefix(format.empty() ? 0 : 1);
    const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (letter == '%') return "%";
    if (is_one_of("diouxX") && !size.empty() && size[0] != 'h') {
        return printed(pattern + "ll" + letter, static_cast<long long>(source.next_argument(8)));
    }
    if (is_one_of("diouxX"))
        return printed(pattern + std::string(size == "h" || size == "hh" ? size : "") + letter,
                       static_cast<int>(source.next_argument(4)));
    if (letter == 'c') return printed(pattern + letter, static_cast<int>(source.next_argument(4)));
    if (is_one_of("eEfFgGaA")) return printed(pattern + letter, std::bit_cast<double>(source.next_argument(8)));
    if (letter == 'p') return printed(pattern + letter, reinterpret_cast<void*>(source.next_argument(8)));
    if (letter == 's') return printed(pattern + letter, source.string_at(source.next_argument(8)).c_str());
    return std::string(start.substr(0, start.size() - format.size()));
}

}  // namespace

std::string format_printf(std::string_view format, const PrintfSource& source) {
    std::string text;
    while (!format.empty()) {
        if (format[0] == '%') {
            text += convert(format, source);
        } else {
            text += format[0];
            format.remove_prefix(1);
        }
    }
    return text;
}

}  // namespace cugrade::sim
