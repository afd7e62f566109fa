// Arithmetic in a spec, such as "n - filter_size + 1".
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cugrade {

using Variables = std::map<std::string, double>;

class Expression {
public:
    // One step of the postfix form: it applies an operation to the top of the stack, or pushes a variable or a number.
    struct Step {
        double (*apply)(double, double) = nullptr;
        int operands = 0;
        std::string variable;
        double number = 0;
    };

    Expression() : Expression("0", "") {}
    // Every Error about the expression starts with `origin`, such as "spec.yaml:7: shape". Throws on bad syntax.
    Expression(std::string text, std::string origin);

    // Throws if a variable is missing or a step has no finite result.
    double evaluate(const Variables& variables) const;
    const std::string& text() const { return text_; }
    std::vector<std::string> variables() const;

    [[noreturn]] void fail(std::string_view problem) const;

private:
    std::string text_;
    std::string origin_;
    std::vector<Step> steps_;
};

// Whether an expression could use `word` as a variable: a C identifier that names no function.
bool is_variable_name(std::string_view word);

}  // namespace cugrade
