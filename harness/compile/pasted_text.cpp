#include "harness/compile/pasted_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

enum class Appearance : uint8_t { Space, Invisible, LookAlike };

struct CharacterRange {
    char32_t first;
    char32_t last;
    const char* name;
    Appearance appearance = Appearance::LookAlike;
};

// The first range that fits counts. Letters are in none, since a name in C++ may have them.
constexpr CharacterRange kCharacterRanges[] = {
    {0x00a0, 0x00a0, "no-break space", Appearance::Space},
    {0x202f, 0x202f, "narrow no-break space", Appearance::Space},
    {0x2000, 0x200a, "typographic space", Appearance::Space},
    {0x205f, 0x205f, "typographic space", Appearance::Space},
    {0x2028, 0x2029, "line separator", Appearance::Space},
    {0x3000, 0x3000, "full-width space", Appearance::Space},
    {0x00ad, 0x00ad, "soft hyphen", Appearance::Invisible},
    {0x200b, 0x200b, "zero-width space", Appearance::Invisible},
    {0x200c, 0x200c, "zero-width non-joiner", Appearance::Invisible},
    {0x200d, 0x200d, "zero-width joiner", Appearance::Invisible},
    {0x200e, 0x200f, "zero-width direction mark", Appearance::Invisible},
    {0x202a, 0x202e, "zero-width direction mark", Appearance::Invisible},
    {0x2060, 0x206f, "zero-width character", Appearance::Invisible},
    {0xfeff, 0xfeff, "zero-width byte-order mark", Appearance::Invisible},
    {0x2018, 0x201f, "smart quote"},
    {0x2010, 0x2012, "typographic hyphen"},
    {0x2013, 0x2013, "en dash"},
    {0x2014, 0x2015, "em dash"},
    {0x2212, 0x2212, "minus sign"},
    {0x00d7, 0x00d7, "multiplication sign"},
    {0x00f7, 0x00f7, "division sign"},
    {0x037e, 0x037e, "Greek question mark"},
    {0xfb00, 0xfb06, "ligature"},
    {0x3001, 0x301f, "full-width character"},
    {0xff01, 0xff5e, "full-width character"},
    {0x00a1, 0x00b4, "symbol"},
    {0x00b6, 0x00bf, "symbol"},
    {0x02c6, 0x02dc, "symbol"},
    {0x2016, 0x2bff, "symbol"},
    {0xfffd, 0xfffd, "replacement character"},
};

char32_t code_point(std::string_view character) {
    char32_t code = static_cast<unsigned char>(character[0]) & (0xff >> std::min<size_t>(character.size() + 1, 8));
    for (const char next : character.substr(1)) code = code << 6 | (next & 0x3f);
    return code;
}

const CharacterRange* range_of(const Token& token) {
    if (token.kind != TokenKind::Character || is_ascii(token.text[0])) return nullptr;
    const char32_t code = code_point(token.text);
    for (const CharacterRange& range : kCharacterRanges) {
        if (code >= range.first && code <= range.last) return &range;
    }
    return nullptr;
}

// "no-break space (U+00A0)", "en dash – (U+2013)", "notebook command %%writefile"
std::string description_of(const Token& token) {
    constexpr size_t kLongestCommand = 30;
    if (token.text.starts_with("```")) return "Markdown fence ```";
    const CharacterRange* range = range_of(token);
    if (range == nullptr) return "notebook command " + printable(before(token.text, " ").substr(0, kLongestCommand));
    const std::string shown = is_ignorable(token) ? "" : printable(token.text) + " ";
    return fmt::format("{} {}(U+{:04X})", range->name, shown, static_cast<uint32_t>(code_point(token.text)));
}

// A line for each of the first few kinds of character, with the place where that kind first appears.
std::string list_of(const std::vector<Token>& tokens) {
    constexpr size_t kMostKinds = 8;
    std::vector<std::string_view> listed;
    std::string list;
    for (const Token& token : tokens) {
        if (listed.size() == kMostKinds) break;
        if (std::count(listed.begin(), listed.end(), token.text) > 0) continue;
        listed.push_back(token.text);
        const auto count =
            std::count_if(tokens.begin(), tokens.end(), [&](const Token& other) { return other.text == token.text; });
        list += fmt::format("\n    line {}: {}{}", token.line, description_of(token),
                            count == 1 ? "" : fmt::format(", and {} more after it", with_commas(count - 1)));
    }
    return list;
}

std::vector<Token> pasted_tokens_in(std::string_view source) {
    std::vector<Token> found;
    for (Tokenizer tokens(source); const std::optional<Token> token = tokens.next();) {
        if (range_of(*token) != nullptr || token->kind == TokenKind::PastedLine) found.push_back(*token);
        if (token->kind != TokenKind::UnclosedLiteral) continue;
        // A smart quote may be what was meant to close it.
        for (const std::string_view quote : {"”", "“", "’", "‘"}) {
            if (contains(token->text, quote)) found.push_back({TokenKind::Character, quote, token->line});
        }
    }
    return found;
}

}  // namespace

bool is_ignorable(const Token& token) {
    const CharacterRange* range = range_of(token);
    return token.kind == TokenKind::PastedLine || (range != nullptr && range->appearance != Appearance::LookAlike);
}

std::optional<Finding> clean_pasted_text(std::string& source, const std::string& file) {
    std::vector<Token> found = pasted_tokens_in(source);
    std::erase_if(found, [](const Token& token) { return !is_ignorable(token); });
    if (found.empty()) return std::nullopt;
    Finding warning{.kind = Kind::CompileError,
                    .severity = Severity::Warning,
                    .message = "The code has pasted text that is not C++:" + list_of(found) +
                               "\ncugrade read the file without it, but nvcc alone would not. Delete it, or type a "
                               "plain space in its place.",
                    .where = {file, found[0].line},
                    .title = description_of(found[0])};
    std::string cleaned;
    const char* copied_to = source.data();
    for (const Token& token : found) {
        cleaned.append(copied_to, token.text.begin());
        const CharacterRange* range = range_of(token);
        if (range != nullptr && range->appearance == Appearance::Space) cleaned += ' ';
        copied_to = token.text.end();
    }
    source = cleaned.append(source, copied_to - source.data());
    return warning;
}

void explain_look_alikes(Finding& error, std::string_view source, const std::string& file) {
    const std::vector<Token> found = pasted_tokens_in(source);
    if (found.empty() || error.kind != Kind::CompileError) return;
    error.message = fmt::format(
        "{} has pasted text that is not C++:{}\nDelete it, and type the plain character from your keyboard.\n{}",
        printable(fs::path(file).filename().string()), list_of(found), error.message);
    error.where = {file, found[0].line};
}

}  // namespace cugrade
