#include "harness/compile/same_code.hpp"

#include "harness/base/hash.hpp"
#include "harness/compile/pasted_text.hpp"

namespace cugrade {
namespace {

// Empty at the end.
std::string_view next_code(Tokenizer& tokens) {
    while (const std::optional<Token> token = tokens.next()) {
        if (token->kind != TokenKind::Comment && !is_ignorable(*token)) return token->text;
    }
    return {};
}

}  // namespace

bool is_same_code(std::string_view left, std::string_view right) {
    for (Tokenizer left_tokens(left), right_tokens(right);;) {
        const std::string_view token = next_code(left_tokens);
        if (token != next_code(right_tokens)) return false;
        if (token.empty()) return true;
    }
}

std::string code_digest(std::string_view source) {
    std::string code;
    Tokenizer tokens(source);
    for (std::string_view token = next_code(tokens); !token.empty(); token = next_code(tokens))
        code.append(token) += ' ';
    return sha256(code);
}

}  // namespace cugrade
