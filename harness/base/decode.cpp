#include "harness/base/decode.hpp"

#include <iconv.h>
#include <uchardet/uchardet.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::string detect_encoding(std::string_view bytes) {
    const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(::uchardet_new(), ::uchardet_delete);
    ::uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    ::uchardet_data_end(detector.get());
    std::string name = ::uchardet_get_charset(detector.get());
    if (name == "UTF-32") return name;
    // uchardet does not say the byte order of UTF-16, in which a table has to be written back.
    if (name == "UTF-16" || contains(bytes.substr(0, 2), {"\0", 1}))
        return bytes[0] == '\0' || bytes[0] == '\xfe' ? "UTF-16BE" : "UTF-16LE";
    if (name == "SHIFT_JIS") return "CP932";  // iconv's SHIFT_JIS turns each backslash into a yen sign.
    // It tells scripts apart well, but not the Latin code pages: it reads Niño as Niņo.
    for (const char* other_script : {"GB18030", "BIG5", "EUC-JP", "EUC-KR", "UHC", "WINDOWS-1251", "KOI8-R",
                                     "WINDOWS-1253", "ISO-8859-7", "WINDOWS-1255", "WINDOWS-1256"}) {
        if (name == other_script) return name;
    }
    return "WINDOWS-1252";
}

// A stray escape character in a comment does not make a file binary; one control character in twenty does.
bool is_text(std::string_view text) {
    const auto controls = static_cast<size_t>(std::count_if(
        text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); }));
    return text.find('\0') == std::string_view::npos && controls * 20 <= text.size();
}

}  // namespace

std::optional<std::string> recode(std::string_view source, const char* from, const char* to) {
    iconv_t opened = ::iconv_open(to, from);
    if (reinterpret_cast<intptr_t>(opened) == -1) return std::nullopt;
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);
    std::string bytes(source);
    std::string text(bytes.size() * 4 + 4, '\0');
    char* input = bytes.data();
    char* output = text.data();
    size_t input_left = bytes.size();
    size_t output_left = text.size();
    if (::iconv(converter.get(), &input, &input_left, &output, &output_left) == static_cast<size_t>(-1)) return {};
    text.resize(text.size() - output_left);
    return text;
}

Decoded decode(std::string_view bytes, const char* code_page) {
    // uchardet would take UTF-8 with a single accent for something else. UTF-16 can be valid UTF-8, but has zeros.
    if (!contains(bytes, {"\0", 1}) && recode(bytes, "UTF-8", "UTF-32")) return {std::string(bytes), "UTF-8"};
    const std::string encoding = code_page != nullptr ? code_page : detect_encoding(bytes);
    if (std::optional<std::string> text = recode(bytes, encoding.c_str(), "UTF-8")) return {std::move(*text), encoding};
    return {recode(bytes, "ISO-8859-1", "UTF-8").value_or(std::string(bytes)), "ISO-8859-1"};
}

std::string with_plain_spaces(std::string_view text) { return replace_all(text, "\xc2\xa0", " "); }

std::optional<std::string> decode_text(std::string_view bytes) {
    // Pasted bytes can keep a file that starts with UTF-8's mark from being UTF-8.
    if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
    std::string text = decode(bytes).text;
    if (!is_text(text)) return std::nullopt;
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace cugrade
