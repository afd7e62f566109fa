#include "harness/compile/adapter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "harness/base/text.hpp"
#include "harness/compile/caller.hpp"
#include "harness/compile/diagnostics.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

bool is_in_name(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

size_t find_name(std::string_view text, std::string_view name) {
    for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const size_t end = at + name.size();
        if ((at == 0 || !is_in_name(text[at - 1])) && (end == text.size() || !is_in_name(text[end]))) return at;
    }
    return std::string_view::npos;
}

std::string without_line_comments(const std::string& text) {
    std::string code;
    for (const std::string& line : split(text, '\n')) code.append(before(line, "//")) += '\n';
    return code;
}

struct Declaration {
    std::string name;
    std::string text;
};

// Those that start in the first column, as a stub's do.
std::vector<Declaration> functions_declared_in(const std::string& code) {
    std::vector<Declaration> functions;
    for (size_t start = 0; start < code.size();) {
        const size_t end = is_in_name(code[start]) ? code.find_first_of("{;", start) : start;
        if (end == std::string::npos) break;
        const std::string_view text = trim(std::string_view(code).substr(start, end - start));
        const std::string_view head = trim(before(text, "("));
        if (head.size() < text.size()) {
            const auto name = std::find_if_not(head.rbegin(), head.rend(), is_in_name).base();
            if (name != head.end()) functions.push_back({{name, head.end()}, std::string(text)});
        }
        start = code.find('\n', end) + 1;
    }
    return functions;
}

}  // namespace

void explain_wrong_signature(Finding& finding, const Snapshot& snapshot, const Supplied& supplied) {
    const std::string adapter = without_line_comments(snapshot.texts.at(snapshot.adapter));
    const std::string stub = fs::exists(supplied.stub) ? without_line_comments(read_source(supplied.stub)) : "";
    // A path in the errors may well be named after a function.
    const std::string errors = replace_all(finding.message, supplied.folder.string(), "");
    std::string declarations;
    size_t earliest = std::string::npos;
    finding.where = {snapshot.names.main_file(), 0};
    for (const auto& [name, text] : functions_declared_in(stub)) {
        if (find_name(adapter, name) == std::string::npos) continue;
        declarations += "\n    " + replace_all(text, "\n", "\n    ");
        if (const size_t at = find_name(errors, name); at < earliest) {
            earliest = at;
            finding.where.line = line_of_function(snapshot.texts.at(snapshot.main_file), name);
        }
    }
    finding.message = fmt::format(
        "The exercise calls your code from {}, and that does not fit this file. Keep the names and parameters that the "
        "exercise gave you{}\n{}",
        printable(supplied.adapter.string()), declarations.empty() ? "." : ":" + printable(declarations),
        finding.message);
}

std::string error_despite_blanks(const std::string& errors, const std::string& stub_errors, const Supplied& supplied) {
    const std::vector<Diagnostic> found = errors_in(errors);
    if (found.empty() || !contains(stub_errors, found[0].headline)) return "";
    const std::string& headline = found[0].headline;
    const auto lies_in = [&](const fs::path& file) {
        return !file.empty() && headline.starts_with((supplied.folder / file).string());
    };
    if (std::any_of(supplied.headers.begin(), supplied.headers.end(), lies_in)) return found[0].text;
    // In the adapter, it has to quote something that the stub does not ask the student to write.
    const std::string_view quoted = before(after(headline, "\""), "\"");
    const bool is_own = contains(headline, "expected ") || contains(headline, "No such file") ||
                        (!quoted.empty() && is_in_name(quoted[0]) && contains(headline, "is undefined") &&
                         find_name(read_source(supplied.stub), quoted) == std::string::npos);
    return lies_in(supplied.adapter) && is_own ? found[0].text : "";
}

}  // namespace cugrade
