#include "grader/course/spec/expression.hpp"

#include <doctest/doctest.h>

#include "harness/base/error.hpp"

namespace cugrade {
namespace {

double value_of(const std::string& text) { return Expression(text, "here").evaluate({{"n", 10}, {"filter_size", 3}}); }

std::string expression_error(const std::string& text) {
    try {
        value_of(text);
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

TEST_CASE("expressions follow the usual precedence") {
    const std::pair<const char*, double> examples[] = {
        {"n - filter_size + 1", 8},
        {"2 + 3 * 4", 14},
        {"(2 + 3) * 4", 20},
        {"n / 4", 2.5},
        {"n / 5 / 2", 1},
        {"n % 4 * 3", 6},
        {"2^3^2", 512},
        {"-2^2", -4},
        {"2^-1 * 4", 2},
        {"2^24+1", 16777217},
        {"1e-6", 1e-6},
        {".5", 0.5},
        {"+3 - -n", 13},
        {"min(n, 255)", 10},
        {"max(n, 2 * 7)", 14},
        {"1 + ceil(n / 4) * floor(n / 4)", 7},
    };
    for (const auto& example : examples) {
        CAPTURE(std::string(example.first));
        CHECK(value_of(example.first) == example.second);
    }
}

TEST_CASE("a wrong expression says where and why") {
    CHECK(expression_error("n +") == "here: in `n +`, expected a number, a name or `(` at the end.");
    CHECK(expression_error("2n") == "here: in `2n`, expected one of + - * / % ^ before `n`.");
    CHECK(expression_error("ceil(n, 2)") == "here: in `ceil(n, 2)`, expected `)` before `, 2)`.");
    CHECK(expression_error("sqrt(n)") == "here: unknown function `sqrt`. Use min, max, ceil or floor.");
    CHECK(expression_error("m") == "here: `m` has no value here.");
    CHECK(expression_error("min(1, n / 0)") == "here: `min(1, n / 0)` divides by zero or has no finite value.");
    CHECK(expression_error("1e999") == "here: in `1e999`, expected a number that fits a double before `1e999`.");
    CHECK(expression_error(std::string(100'000, '(')) == "here: an expression may have at most 500 characters.");
}

}  // namespace
}  // namespace cugrade
