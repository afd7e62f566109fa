// Names and tables come in whatever encoding and spelling their maker's computer chose.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/base/decode.hpp"

namespace cugrade {

bool is_utf8(std::string_view bytes);

// In UTF-8 and NFC. A name can become a student's id, so its code page is fixed, and never detected.
std::string decode_name(std::string_view bytes, const char* code_page = "ISO-8859-1");

// These three return bytes that are not UTF-8 as they are.
std::string composed(std::string_view text);  // NFC: macOS writes é as an e and an accent.
std::string caseless(std::string_view text);  // Equal for texts that differ only in that and in letter case.
// The letters and digits alone, caseless and without accents: "SIS User-ID" is "sisuserid".
std::string bare_letters(std::string_view text);
// Each run of letters and digits, in the same form.
std::vector<std::string> bare_words(std::string_view text);

bool is_digits(std::string_view text);  // One or more.
// Whether the word is among these, which have blanks between them.
bool is_listed(std::string_view word, std::string_view words);

std::string_view without_zero_decimals(std::string_view text);  // "42" for "42.0" or "42,00"; other text as it is.

// Equal for two spellings of one id: a spreadsheet drops the zeros before a number and adds some after it, and letter
// case does not count.
std::string comparable(std::string_view id);

}  // namespace cugrade
