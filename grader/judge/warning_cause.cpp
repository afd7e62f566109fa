#include "grader/judge/warning_cause.hpp"

#include <fmt/core.h>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// A student can make nvcc name any file, with #line, and a report quotes the line that a finding is at.
bool holds_code_that_ran(const std::string& file, const Evidence& evidence) {
    for (const CaseRun& run : evidence.runs) {
        for (const LineCounts& line : run.record.counters.lines) {
            if (line.where.file == file) return true;
        }
    }
    return false;
}

}  // namespace

void blame_dropped_call(Finding& finding, const Evidence& evidence) {
    if ((finding.kind != Kind::WrongOutput && finding.kind != Kind::UnwrittenOutput) || finding.where.line != 0) return;
    for (const std::string& line : split(evidence.compiler_warnings, '\n')) {
        // FILE(9): warning #20011-D: calling a __host__ function("clip(float)") from ...
        const std::string_view place = before(line, "): warning #20011-D");
        const size_t open = place.rfind('(');
        if (place.size() == line.size() || open == std::string_view::npos) continue;
        const SourceLine call{std::string(place.substr(0, open)), leading_number(place.substr(open + 1))};
        if (holds_code_that_ran(call.file, evidence)) finding.where = call;
        finding.message += fmt::format(
            "\n{} calls {}, which exists only on the host. nvcc warned, and left the call out of the kernel.",
            finding.where == call ? "This line" : fmt::format("Line {}", call.line), before(after(line, "(\""), "("));
        return;
    }
}

}  // namespace cugrade
