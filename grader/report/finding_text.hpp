#pragma once

#include "grader/report/report.hpp"

namespace cugrade {

enum class Colour : uint8_t { Bold = 1, Faint = 2, Red = 31, Green = 32, Yellow = 33 };

std::string coloured(std::string_view text, Colour colour, TextStyle style);

// One character, which reads without colour too. With no verdict, it has not been checked as it stands.
std::string verdict_mark(std::optional<Verdict> verdict, TextStyle style);

using Verdicts = std::vector<std::optional<Verdict>>;

// "[✓✓✗··]  2 of 5 exercises pass."
std::string progress_strip(const Verdicts& verdicts, TextStyle style);

// Every line starts with `margin`. What a student wrote cannot move the cursor, or start a line of its own.
std::string indented(std::string_view text, std::string_view margin);

// What students are told in place of the name of a case that a policy hides.
constexpr std::string_view kHiddenCase = "hidden";

std::string case_text(const std::string& case_name);  // "n = 33" for "n=33"

// The title, the line, the message and the hint.
std::string finding_text(const Finding& finding, TextStyle style);

// Whether one of a result's findings tells something new: it is the first of its kind, and no mere effect of another.
bool is_news(const std::vector<Finding>& findings, size_t index);

std::string finding_title(const Finding& finding);    // "out-of-bounds read", "warning: leak"
std::string finding_summary(const Finding& finding);  // The title and the line number.

}  // namespace cugrade
