#include "grader/judge/causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::string other_lines_text(const Finding& kept, const std::vector<const Finding*>& of_its_cause) {
    std::set<int> lines;
    for (const Finding* other : of_its_cause) {
        for (const SourceLine& line : {other->where, other->related}) {
            if (other->severity == kept.severity && line.line != 0 && line.file == kept.where.file &&
                line != kept.where && line != kept.related)
                lines.insert(line.line);
        }
    }
    if (lines.empty()) return "";
    if (lines.size() == 1) return fmt::format("\nThe same problem shows at line {}.", *lines.begin());
    return fmt::format("\nThe same problem shows at {} more lines, from line {} to line {}.", lines.size(),
                       *lines.begin(), *lines.rbegin());
}

bool have_one_cause(const Finding& one, const Finding& other) {
    if (one.cause_key.empty() || other.cause_key.empty() || one.kind != other.kind) return false;
    const auto is_in_other = [&](const SourceLine& line) {
        return line.line != 0 && (line == other.where || line == other.related);
    };
    return one.cause_key == other.cause_key || is_in_other(one.where) || is_in_other(one.related);
}

}  // namespace

std::vector<Finding> one_for_each_cause(const std::vector<Finding>& findings) {
    std::vector<Finding> kept;
    std::vector<bool> is_taken(findings.size());
    for (size_t first = 0; first < findings.size(); ++first) {
        if (is_taken[first]) continue;
        std::vector<const Finding*> group = {&findings[first]};
        for (size_t member = 0; member < group.size(); ++member) {
            for (size_t other = first + 1; other < findings.size(); ++other) {
                if (is_taken[other] || !have_one_cause(*group[member], findings[other])) continue;
                is_taken[other] = true;
                group.push_back(&findings[other]);
            }
        }
        const Finding& lead =
            *std::ranges::min(group, {}, [](const Finding* each) { return std::pair(each->severity, each); });
        kept.emplace_back(lead).message += other_lines_text(lead, group);
    }
    return kept;
}

}  // namespace cugrade
