#include "grader/instructor/submissions/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::optional<std::string> mapped(std::string_view text, int options) {
    utf8proc_uint8_t* result = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                     &result, static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
    if (size < 0) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(result), size);
}

}  // namespace

bool is_utf8(std::string_view bytes) { return mapped(bytes, 0).has_value(); }

std::string decode_name(std::string_view bytes, const char* code_page) {
    return composed(decode(bytes, code_page).text);
}

std::string composed(std::string_view text) { return mapped(text, 0).value_or(std::string(text)); }

std::string caseless(std::string_view text) { return mapped(text, UTF8PROC_CASEFOLD).value_or(std::string(text)); }

std::string bare_letters(std::string_view text) { return join(bare_words(text), ""); }

std::vector<std::string> bare_words(std::string_view text) {
    constexpr int kBare = UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE | UTF8PROC_LUMP;
    std::string letters = mapped(text, kBare).value_or(std::string(text));
    std::ranges::replace_if(
        letters, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, ' ');
    std::vector<std::string> words = split(letters, ' ');
    std::erase(words, "");
    return words;
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_listed(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) > 0;
}

std::string_view without_zero_decimals(std::string_view text) {
    const std::string_view whole = text.substr(0, text.find_first_of(".,"));
    const std::string_view decimals = text.substr(std::min(whole.size() + 1, text.size()));
    return is_digits(whole) && (decimals == "0" || decimals == "00") ? whole : text;
}

std::string comparable(std::string_view id) {
    id = without_zero_decimals(id);
    return is_digits(id) ? std::string(id.substr(std::min(id.find_first_not_of('0'), id.size() - 1))) : caseless(id);
}

}  // namespace cugrade
