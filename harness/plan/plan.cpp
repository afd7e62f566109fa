#include "harness/plan/plan.hpp"

#include <algorithm>

namespace cugrade {

bool has_failed(const Record& record, const std::vector<Kind>& tolerated) {
    const auto counts = [&](Kind kind) {
        return std::find(tolerated.begin(), tolerated.end(), kind) == tolerated.end();
    };
    for (const Mismatch& mismatch : record.mismatches) {
        if (mismatch.wrong.count > 0 && counts(mismatch.is_input ? Kind::InputModified : Kind::WrongOutput))
            return true;
        if (mismatch.unwritten.count > 0 && counts(Kind::UnwrittenOutput)) return true;
    }
    return std::any_of(record.findings.begin(), record.findings.end(), [&](const Finding& finding) {
        return finding.severity == Severity::Error && counts(finding.kind);
    });
}

bool never_ended(const Case& task, const Record& record) {
    return !task.is_big() && !record.returned &&
           std::any_of(record.findings.begin(), record.findings.end(), [](const Finding& finding) {
               return finding.kind == Kind::Timeout || finding.kind == Kind::Limit;
           });
}

}  // namespace cugrade
