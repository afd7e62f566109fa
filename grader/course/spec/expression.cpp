#include "grader/course/spec/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct Operator {
    char symbol;
    int left_power;   // How tightly it holds the operand before it,
    int right_power;  // and the one after it. Less on the right makes 2^3^2 mean 2^(3^2).
    double (*apply)(double, double);
};

constexpr int kSignPower = 5;  // -2^2 is -4.
constexpr std::array<Operator, 6> kOperators = {{
    {'+', 1, 2, [](double left, double right) { return left + right; }},
    {'-', 1, 2, [](double left, double right) { return left - right; }},
    {'*', 3, 4, [](double left, double right) { return left * right; }},
    {'/', 3, 4, [](double left, double right) { return left / right; }},
    {'%', 3, 4, [](double left, double right) { return std::fmod(left, right); }},
    {'^', 7, 6, [](double left, double right) { return std::pow(left, right); }},
}};

struct Function {
    std::string_view name;
    int operands;
    double (*apply)(double, double);
};

constexpr std::array<Function, 4> kFunctions = {{
    {"min", 2, [](double left, double right) { return std::min(left, right); }},
    {"max", 2, [](double left, double right) { return std::max(left, right); }},
    {"ceil", 1, [](double, double value) { return std::ceil(value); }},
    {"floor", 1, [](double, double value) { return std::floor(value); }},
}};

constexpr size_t kLongestText = 500;  // Also bounds the parser's recursion.

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

const Function* function_named(std::string_view name) {
    for (const Function& function : kFunctions) {
        if (function.name == name) return &function;
    }
    return nullptr;
}

class Parser {
public:
    explicit Parser(const Expression& owner) : owner_(owner), rest_(owner.text()) {}

    std::vector<Expression::Step> parse() {
        read_operations(0);
        if (!trim(rest_).empty()) expected("one of + - * / % ^");
        return std::move(steps_);
    }

private:
    [[noreturn]] void expected(std::string_view what) const {
        const std::string_view rest = trim(rest_);
        const bool cut_short = rest.empty() && owner_.text().find('(') != std::string::npos;
        owner_.fail(
            fmt::format("in `{}`, expected {} {}.{}", owner_.text(), what,
                        rest.empty() ? "at the end" : fmt::format("before `{}`", rest),
                        cut_short ? " Inside [ ] or { }, an expression with a comma needs quotes around it." : ""));
    }

    char peek() {
        rest_ = trim(rest_);
        return rest_.empty() ? '\0' : rest_.front();
    }

    bool take(char symbol) {
        if (peek() != symbol) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void require(char symbol) {
        if (!take(symbol)) expected(fmt::format("`{}`", symbol));
    }

    void read_operations(int least_power) {
        read_operand();
        for (;;) {
            const char symbol = peek();
            const auto* next = std::find_if(kOperators.begin(), kOperators.end(),
                                            [&](const Operator& known) { return known.symbol == symbol; });
            if (next == kOperators.end() || next->left_power < least_power) return;
            rest_.remove_prefix(1);
            read_operations(next->right_power);
            steps_.push_back({.apply = next->apply, .operands = 2});
        }
    }

    void read_operand() {
        if (take('(')) {
            read_operations(0);
            require(')');
        } else if (take('-')) {
            read_operations(kSignPower);
            steps_.push_back({.apply = [](double, double value) { return -value; }, .operands = 1});
        } else if (take('+')) {
            read_operations(kSignPower);
        } else if (is_digit(peek()) || peek() == '.') {
            read_number();
        } else if (is_word_letter(peek())) {
            read_name();
        } else {
            expected("a number, a name or `(`");
        }
    }

    void read_number() {
        // YAML reads [1,024] as two items; this is the only trace of it.
        if (rest_.size() > 1 && rest_[0] == '0' && is_digit(rest_[1])) {
            owner_.fail(fmt::format("`{}` has a leading zero. Write numbers without one, and without commas.", rest_));
        }
        double number = 0;
        const auto [end, problem] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
        if (problem != std::errc()) expected("a number that fits a double");
        rest_.remove_prefix(end - rest_.data());
        steps_.push_back({.number = number});
    }

    void read_name() {
        const std::string name(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), is_word_letter));
        rest_.remove_prefix(name.size());
        const Function* function = function_named(name);
        if (function == nullptr) {
            if (peek() == '(') owner_.fail(fmt::format("unknown function `{}`. Use min, max, ceil or floor.", name));
            steps_.push_back({.variable = name});
            return;
        }
        for (int operand = 0; operand < function->operands; ++operand) {
            require(operand == 0 ? '(' : ',');
            read_operations(0);
        }
        require(')');
        steps_.push_back({.apply = function->apply, .operands = function->operands});
    }

    const Expression& owner_;
    std::string_view rest_;
    std::vector<Expression::Step> steps_;
};

}  // namespace

Expression::Expression(std::string text, std::string origin) : text_(std::move(text)), origin_(std::move(origin)) {
    if (text_.size() > kLongestText) fail(fmt::format("an expression may have at most {} characters.", kLongestText));
    steps_ = Parser(*this).parse();
}

double Expression::evaluate(const Variables& variables) const {
    std::vector<double> stack;
    for (const Step& step : steps_) {
        double value = step.number;
        if (step.apply != nullptr) {
            value = step.apply(stack[stack.size() - step.operands], stack.back());
            stack.resize(stack.size() - step.operands);
        } else if (!step.variable.empty()) {
            const auto found = variables.find(step.variable);
            if (found == variables.end()) fail(fmt::format("`{}` has no value here.", step.variable));
            value = found->second;
        }
        if (!std::isfinite(value)) fail(fmt::format("`{}` divides by zero or has no finite value.", text_));
        stack.push_back(value);
    }
    return stack.back();
}

std::vector<std::string> Expression::variables() const {
    std::vector<std::string> names;
    for (const Step& step : steps_) {
        if (!step.variable.empty()) names.push_back(step.variable);
    }
    return names;
}

void Expression::fail(std::string_view problem) const {
    throw Error(printable(fmt::format("{}: {}", origin_, problem)));
}

bool is_variable_name(std::string_view word) {
    return !word.empty() && !is_digit(word[0]) && std::all_of(word.begin(), word.end(), is_word_letter) &&
           function_named(word) == nullptr;
}

}  // namespace cugrade
