#include "harness/compile/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// No line of C++ starts like these, though one may start with % or ! alone.
constexpr std::array kPastedLineStarts = {
    "%%",    "```",    "%load_ext ",         "!./", "!nvcc ", "!nvidia-smi", "!pip ", "!nvprof ",
    "!ncu ", "!nsys ", "!compute-sanitizer "};

constexpr std::array kRawStringStarts = {"R\"", "uR\"", "UR\"", "LR\"", "u8R\""};

size_t end_of(std::string_view text, std::string_view mark, size_t from) {
    const size_t at = text.find(mark, from);
    return at == std::string_view::npos ? text.size() : at + mark.size();
}

size_t line_comment_size(std::string_view text) {
    size_t end = text.find('\n');
    while (end != std::string_view::npos && text[text.find_last_not_of(" \t", end - 1)] == '\\')
        end = text.find('\n', end + 1);
    return std::min(end, text.size());
}

// The place of the closing quote, or else of the line's end.
size_t closing_quote(std::string_view text) {
    size_t at = 1;
    while (at < text.size() && text[at] != text[0] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
    return std::min(at, text.size());
}

size_t word_size(std::string_view text) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;  // Such as 1'000.
    const auto is_in_word = [&](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '_' || (is_number && byte == '\'');
    };
    return std::find_if_not(text.begin(), text.end(), is_in_word) - text.begin();
}

}  // namespace

Token Tokenizer::take(TokenKind kind, size_t size) {
    const Token token{kind, rest_.substr(0, size), line_};
    line_ += static_cast<int>(std::count(token.text.begin(), token.text.end(), '\n'));
    rest_.remove_prefix(token.text.size());
    starts_line_ = false;
    return token;
}

std::optional<Token> Tokenizer::next() {
    while (!rest_.empty() && (static_cast<unsigned char>(rest_[0]) <= ' ' || rest_.starts_with("\\\n"))) {
        starts_line_ = starts_line_ || rest_[0] == '\n';
        line_ += rest_[0] == '\n' || rest_[0] == '\\' ? 1 : 0;
        rest_.remove_prefix(rest_[0] == '\\' ? 2 : 1);
    }
    if (rest_.empty()) return std::nullopt;
    if (starts_line_ && std::any_of(kPastedLineStarts.begin(), kPastedLineStarts.end(),
                                    [&](const char* start) { return rest_.starts_with(start); }))
        return take(TokenKind::PastedLine, rest_.find('\n'));
    if (rest_.starts_with("//")) return take(TokenKind::Comment, line_comment_size(rest_));
    if (rest_.starts_with("/*")) return take(TokenKind::Comment, end_of(rest_, "*/", 2));
    if (rest_[0] == '"' || rest_[0] == '\'') {
        const size_t end = closing_quote(rest_);
        return rest_.substr(end).starts_with(rest_[0]) ? take(TokenKind::Literal, end + 1)
                                                       : take(TokenKind::UnclosedLiteral, end);
    }
    if (const size_t size = word_size(rest_); size > 0) {
        const bool is_raw = std::count(kRawStringStarts.begin(), kRawStringStarts.end(), rest_.substr(0, size + 1)) > 0;
        if (!is_raw) return take(TokenKind::Word, size);
        const std::string delimiter(before(rest_.substr(size + 1), "("));
        return take(TokenKind::Literal, end_of(rest_, ")" + delimiter + '"', size));
    }
    size_t size = 1;
    while (size < rest_.size() && (rest_[size] & 0xc0) == 0x80) ++size;
    return take(TokenKind::Character, size);
}

}  // namespace cugrade
