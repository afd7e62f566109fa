// Turns bytes into text: source files, specs, tables and file names. uchardet names the encoding, and iconv converts.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cugrade {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

struct Decoded {
    std::string text;      // In UTF-8, with its byte-order mark and line ends.
    std::string encoding;  // iconv's name for what the bytes were in.
};

// Bytes that are not Unicode are in `code_page`. Give that for text too short to detect anything in, such as a name.
// No bytes are refused: those that fit no encoding are read as ISO-8859-1.
Decoded decode(std::string_view bytes, const char* code_page = nullptr);

// In UTF-8, with "\n" line ends and no byte-order mark. Nothing if the bytes are not text.
std::optional<std::string> decode_text(std::string_view bytes);

// Text that was pasted from a web page has no-break spaces, which look like any other.
std::string with_plain_spaces(std::string_view text);

// By iconv's names. Nothing if the bytes are not in the one encoding, the other cannot hold them, or the system
// lacks either.
std::optional<std::string> recode(std::string_view source, const char* from, const char* to);

}  // namespace cugrade
