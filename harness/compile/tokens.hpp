// Splits C++ source into tokens, as far as that tells code from comments and literals. It never fails.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cugrade {

enum class TokenKind : uint8_t {
    Word,             // A name or a number, as far as it is ASCII.
    Character,        // One character of an operator, or one beyond ASCII.
    Literal,          // A string or a character, with its quotes.
    UnclosedLiteral,  // From a quote to the end of its line.
    Comment,
    PastedLine,  // A line for a notebook or for Markdown, such as %%writefile or ```.
};

struct Token {
    TokenKind kind = TokenKind::Word;
    std::string_view text;  // A part of the source.
    int line = 0;           // Where it starts, from 1.
};

inline bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

class Tokenizer {
public:
    // UTF-8 with "\n" line ends, which has to outlive the tokens.
    explicit Tokenizer(std::string_view source) : rest_(source) {}

    std::optional<Token> next();

private:
    Token take(TokenKind kind, size_t size);

    std::string_view rest_;
    int line_ = 1;
    bool starts_line_ = true;
};

}  // namespace cugrade
