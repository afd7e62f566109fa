#include "grader/judge/causes.hpp"

#include <fmt/core.h>

#include <set>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::string other_lines_text(const Finding& kept, const std::vector<const Finding*>& of_its_cause) {
    std::set<int> lines;
    for (const Finding* other : of_its_cause) {
        for (const SourceLine& line : {other->where, other->related}) {
            if (other->severity == kept.severity && line.file == kept.where.file && line != kept.where &&
                line != kept.related)
                lines.insert(line.line);
        }
    }
    if (lines.empty()) return "";
    if (lines.size() == 1) return fmt::format("\nThe same problem shows at line {}.", *lines.begin());
    return fmt::format("\nThe same problem shows at {} more lines, from line {} to line {}.", lines.size(),
                       *lines.begin(), *lines.rbegin());
}

}  // namespace

std::vector<Finding> one_for_each_cause(const std::vector<Finding>& findings) {
    std::vector<Finding> kept;
    for (const Finding& finding : findings) {
        std::vector<const Finding*> of_its_cause;
        const Finding* first = nullptr;
        for (const Finding& other : findings) {
            if (finding.cause_key.empty() || other.cause_key != finding.cause_key) continue;
            of_its_cause.push_back(&other);
            if (first == nullptr || other.severity < first->severity) first = &other;
        }
        if (first == nullptr || first == &finding)
            kept.emplace_back(finding).message += other_lines_text(finding, of_its_cause);
    }
    return kept;
}

}  // namespace cugrade
