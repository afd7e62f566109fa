// Arithmetic in a spec, such as "n - filter_size + 1".
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace cugrade {

using Variables = std::map<std::string, double>;

class Expression {
public:
    Expression() : Expression("0", "") {}
    // Every Error about the expression starts with `origin`, such as "spec.yaml:7: shape". Throws on bad syntax.
    Expression(std::string text, std::string origin);

    // Throws if a variable is missing or a step has no finite result.
    double evaluate(const Variables& variables) const;
    const std::string& text() const { return text_; }
    const std::set<std::string>& variables() const { return variables_; }

    [[noreturn]] void fail(std::string_view problem) const;

private:
    std::string text_;
    std::string origin_;
    std::set<std::string> variables_;
};

// Whether an expression could use `word` as a variable: a C identifier that names no function.
bool is_variable_name(std::string_view word);

}  // namespace cugrade
