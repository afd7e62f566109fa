#include "harness/compile/source.hpp"

#include <strings.h>

#include <algorithm>
#include <array>

#include "harness/base/decode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct Word {
    std::string_view bytes;
    bool is_utf8;
};

// The words with bytes beyond ASCII. What ends a word is never a part of a character, in UTF-8 or in GBK.
std::vector<Word> foreign_words_in(std::string_view text) {
    std::vector<Word> words;
    for (const char* start = text.begin(); start != text.end();) {
        start = std::find_if(start, text.end(), [](unsigned char byte) { return byte >= 0x80; });
        const char* end = std::find_if(start, text.end(), [](unsigned char byte) { return byte < '0'; });
        if (start != end) words.push_back({{start, end}, to_utf8({start, end}, "UTF-8").has_value()});
        start = end;
    }
    return words;
}

// The second byte of a GBK character may be a backslash, which would add the next line to a comment.
// It goes word by word, since pasting mixes encodings. Among much GBK, a word that could be UTF-8 is so by chance.
std::string gbk_to_utf8(std::string_view text) {
    const std::vector<Word> words = foreign_words_in(text);
    const auto as_utf8 = std::count_if(words.begin(), words.end(), [](const Word& word) { return word.is_utf8; });
    const bool is_all_gbk = 3 * as_utf8 < std::ssize(words);
    std::string converted;
    const char* done = text.begin();
    for (const auto& [bytes, is_utf8] : words) {
        if (is_utf8 && !is_all_gbk) continue;
        converted.append(done, bytes.begin()) += to_utf8(std::string(bytes), "GB18030").value_or(std::string(bytes));
        done = bytes.end();
    }
    return converted.append(done, text.end());
}

bool is_blank(const std::string& text) { return text.find_first_not_of(" \t\n\v\f") == std::string::npos; }

}  // namespace

std::optional<std::string> decode_source(std::string_view bytes) {
    std::optional<std::string> text = decode_text(bytes);
    return !text || to_utf8(*text, "UTF-8") ? text : gbk_to_utf8(*text);
}

std::string read_source(const fs::path& file) {
    const std::string name = printable(file.string());
    std::error_code shows_when_reading;
    const fs::file_status status = fs::status(file, shows_when_reading);
    if (status.type() == fs::file_type::not_found) throw Error(name + " does not exist.");
    if (fs::is_directory(status)) throw Error(name + " is a folder, not a source file.");
    if (fs::is_other(status)) throw Error(name + " is not an ordinary file.");
    std::optional<std::string> text = decode_source(read_file(file));
    if (!text) throw Error(name + " is a binary file, not source code.");
    if (is_blank(*text)) throw Error(name + " is empty.");
    return std::move(*text);
}

std::optional<Finding> find_no_code(const fs::path& file) {
    const std::optional<std::string> text = decode_source(read_file(file));
    if (text && !is_blank(*text)) return std::nullopt;
    return Finding{.kind = Kind::CompileError,
                   .message = text ? "The file is empty." : "The file is not text, and so no source code.",
                   .where = {file},
                   .hint = "hand in the .cu file that you edited, saved as plain text."};
}

bool is_header_name(const fs::path& name) {
    constexpr std::array kExtensions = {".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl", ".inc", ".ipp", ".tpp"};
    const std::string extension = name.extension().string();
    return std::any_of(kExtensions.begin(), kExtensions.end(),
                       [&](const char* known) { return ::strcasecmp(known, extension.c_str()) == 0; });
}

std::vector<fs::path> headers_named_in(const std::string& text) {
    std::vector<fs::path> names;
    for (const std::string& line : split(replace_all(text, "\\\n", ""), '\n')) {
        if (trim(line).starts_with("//")) continue;
        const std::vector<std::string> pieces = split(after(line, "#"), '"');
        for (size_t quoted = 1; quoted + 1 < pieces.size(); quoted += 2) {
            if (is_header_name(pieces[quoted])) names.emplace_back(pieces[quoted]);
        }
    }
    return names;
}

}  // namespace cugrade
