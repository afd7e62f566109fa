#include "grader/course/spec/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_function(std::string_view name) { return name == "min" || name == "max" || name == "ceil" || name == "floor"; }

// Reads the text by recursive descent, and works out its value on the way.
struct Evaluator {
    const Expression& owner;
    const Variables* values;  // Null to check only the syntax, and to collect the names.
    std::string_view rest = owner.text();
    std::set<std::string> names;

    double whole() {
        const double value = sum();
        if (!trim(rest).empty()) expected("one of + - * / % ^");
        return value;
    }

    [[noreturn]] void expected(std::string_view what) const {
        const bool is_at_end = trim(rest).empty();
        const bool is_cut_short = is_at_end && contains(owner.text(), "(");
        owner.fail(
            fmt::format("in `{}`, expected {} {}.{}", owner.text(), what,
                        is_at_end ? "at the end" : fmt::format("before `{}`", trim(rest)),
                        is_cut_short ? " Inside [ ] or { }, an expression with a comma needs quotes around it." : ""));
    }

    // Consumes and returns the next character if it is one of `symbols`; otherwise returns 0.
    char take(std::string_view symbols) {
        rest = trim(rest);
        if (rest.empty() || symbols.find(rest[0]) == std::string_view::npos) return 0;
        return std::exchange(rest, rest.substr(1))[0];
    }

    double finite(double value) const {
        if (values != nullptr && !std::isfinite(value))
            owner.fail(fmt::format("`{}` divides by zero or has no finite value.", owner.text()));
        return value;
    }

    double sum_up_to(std::string_view end) {
        const double value = sum();
        if (take(end) == 0) expected(fmt::format("`{}`", end));
        return value;
    }

    double sum() {
        double value = product();
        while (const char symbol = take("+-")) value = finite(symbol == '+' ? value + product() : value - product());
        return value;
    }

    double product() {
        double value = power();
        while (const char symbol = take("*/%")) {
            const double right = power();
            value = finite(symbol == '*' ? value * right : symbol == '/' ? value / right : std::fmod(value, right));
        }
        return value;
    }

    // -2^2 is -4, and 2^3^2 is 2^(3^2).
    double power() {
        if (const char sign = take("+-")) return sign == '+' ? power() : -power();
        const double base = take("(") != 0                           ? sum_up_to(")")
                            : rest.find_first_of("0123456789.") == 0 ? number()
                                                                     : named();
        return take("^") != 0 ? finite(std::pow(base, power())) : base;
    }

    double number() {
        // YAML reads [1,024] as two items; this is the only trace of it.
        if (rest.size() > 1 && rest[0] == '0' && is_digit(rest[1]))
            owner.fail(fmt::format("`{}` has a leading zero. Write numbers without one, and without commas.", rest));
        double value = 0;
        const auto [end, problem] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
        if (problem != std::errc()) expected("a number that fits a double");
        rest.remove_prefix(end - rest.data());
        return value;
    }

    // A variable, or a call of a function.
    double named() {
        const std::string name(rest.begin(), std::ranges::find_if_not(rest, is_word_letter));
        if (name.empty()) expected("a number, a name or `(`");
        rest.remove_prefix(name.size());
        if (take("(") == 0) {
            if (is_function(name)) expected("`(`");
            if (values != nullptr && !values->contains(name)) owner.fail(fmt::format("`{}` has no value here.", name));
            if (values == nullptr) names.insert(name);
            return values != nullptr ? finite(values->at(name)) : 0;
        }
        if (!is_function(name)) owner.fail(fmt::format("unknown function `{}`. Use min, max, ceil or floor.", name));
        if (name == "ceil") return std::ceil(sum_up_to(")"));
        if (name == "floor") return std::floor(sum_up_to(")"));
        const double first = sum_up_to(",");
        return name == "min" ? std::min(first, sum_up_to(")")) : std::max(first, sum_up_to(")"));
    }
};

}  // namespace

Expression::Expression(std::string text, std::string origin) : text_(std::move(text)), origin_(std::move(origin)) {
    constexpr size_t kLongestText = 500;  // Also bounds the recursion.
    if (text_.size() > kLongestText) fail(fmt::format("an expression may have at most {} characters.", kLongestText));
    Evaluator syntax{*this, nullptr};
    syntax.whole();
    variables_ = std::move(syntax.names);
}

double Expression::evaluate(const Variables& variables) const { return Evaluator{*this, &variables}.whole(); }

void Expression::fail(std::string_view problem) const {
    throw Error(printable(fmt::format("{}: {}", origin_, problem)));
}

bool is_variable_name(std::string_view word) {
    return !word.empty() && !is_digit(word[0]) && std::ranges::all_of(word, is_word_letter) && !is_function(word);
}

}  // namespace cugrade
