#include "grader/report/finding_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr size_t kLongestQuote = 160;

std::string quoted_line(const SourceLine& where) {
    std::vector<std::string> lines;
    try {
        lines = split(read_source(where.file), '\n');
    } catch (const Error&) {
        return "";  // It has gone since it was compiled; the finding stands without it.
    }
    if (where.line < 1 || static_cast<size_t>(where.line) > lines.size()) return "";
    const std::string& line = lines[where.line - 1];
    return fmt::format("  {:>5} │ {}{}\n", where.line, printable(line.substr(0, kLongestQuote)),
                       line.size() > kLongestQuote ? "…" : "");
}

}  // namespace

std::string coloured(std::string_view text, Colour colour, TextStyle style) {
    return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text) : std::string(text);
}

std::string verdict_mark(std::optional<Verdict> verdict, TextStyle style) {
    constexpr std::pair<const char*, Colour> kMarks[] = {
        {"✓", Colour::Green}, {"~", Colour::Yellow}, {"✗", Colour::Red}, {"·", Colour::Faint}, {"!", Colour::Red}};
    if (!verdict) return "?";
    const auto [mark, colour] = kMarks[static_cast<size_t>(*verdict)];
    return coloured(mark, colour, style);
}

std::string progress_strip(const Verdicts& verdicts, TextStyle style) {
    std::string marks;
    for (const std::optional<Verdict>& verdict : verdicts) marks += verdict_mark(verdict, style);
    return fmt::format("[{}]  {} of {} exercises pass.", marks, std::ranges::count(verdicts, Verdict::Pass),
                       verdicts.size());
}

std::string indented(std::string_view text, std::string_view margin) {
    while (text.ends_with('\n')) text.remove_suffix(1);
    std::string lines;
    for (const std::string& line : split(printable(text), '\n')) lines += fmt::format("{}{}\n", margin, line);
    return lines;
}

std::string case_text(const std::string& case_name) {
    return case_name == kHiddenCase ? "a hidden case" : join(split(case_name, '='), " = ");
}

std::string finding_text(const Finding& finding, TextStyle style) {
    std::string text = "  " + coloured(printable(finding_title(finding)),
                                       finding.severity == Severity::Error ? Colour::Bold : Colour::Yellow, style);
    if (!finding.case_name.empty()) text += ", with " + case_text(finding.case_name);
    text += '\n';
    if (finding.where.line != 0) {
        text += indented(fmt::format("{}:{}", finding.where.file, finding.where.line), "  ");
        // The compiler quotes the line itself.
        if (!has_trait(finding.kind, kFromCompiler)) text += quoted_line(finding.where);
        if (finding.related.file == finding.where.file && finding.related != finding.where)
            text += quoted_line(finding.related);
    }
    text += indented(finding.message, has_trait(finding.kind, kFromCompiler) ? "  │ " : "  ");
    if (!finding.hint.empty()) text += "\n" + indented("Hint: " + finding.hint, "  ");
    return text;
}

bool is_news(const std::vector<Finding>& findings, size_t index) {
    if (index == 0) return true;
    const Finding& finding = findings[index];
    // One mistake can show in one case and spoil the output of another.
    if (has_trait(finding.kind, kBadOutput) && !has_trait(findings[0].kind, kNoEffect)) return false;
    return leads(findings[index - 1], finding) || leads(finding, findings[index - 1]);
}

std::string finding_title(const Finding& finding) {
    const std::string title = finding.title.empty() ? std::string(name_of(finding.kind)) : finding.title;
    return finding.severity == Severity::Warning ? "warning: " + title : title;
}

std::string finding_summary(const Finding& finding) {
    return finding_title(finding) + (finding.where.line != 0 ? fmt::format(" (line {})", finding.where.line) : "");
}

std::string text_findings(const std::vector<Finding>& findings, TextStyle style) {
    std::string text;
    for (Finding named : findings) {
        if (!named.title.empty() && !named.title.starts_with(name_of(named.kind)))
            named.title = fmt::format("{}: {}", name_of(named.kind), named.title);
        text += "\n" + finding_text(named, style);
    }
    return text;
}

}  // namespace cugrade
