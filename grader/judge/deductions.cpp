#include "grader/judge/deductions.hpp"

#include <algorithm>

namespace cugrade {
namespace {

double lost_in_cases(Kind kind, const std::vector<JudgedCase>& cases, const std::map<Part, double>& points_per_case) {
    double lost = 0;
    for (const JudgedCase& judged : cases) {
        const auto worth = points_per_case.find(judged.task->part);
        if (worth != points_per_case.end() && !judged.passed() && has_error(judged.findings, kind))
            lost += worth->second;
    }
    return lost;
}

}  // namespace

std::vector<Deduction> deductions_for(const Spec& spec, const std::vector<Finding>& findings,
                                      const std::vector<JudgedCase>& cases,
                                      const std::map<Part, double>& points_per_case) {
    std::vector<std::pair<SourceLine, Deduction>> causes;
    for (const auto& [kind, price] : spec.deductions) {
        const Deduction deduction{kind, rounded_points(price - lost_in_cases(kind, cases, points_per_case))};
        const auto first = std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) {
            return finding.kind == deduction.kind && is_mistake(finding);
        });
        if (first == findings.end()) continue;
        const auto same = std::find_if(causes.begin(), causes.end(), [&](const auto& cause) {
            return cause.first == first->where && first->where.line != 0;
        });
        if (same == causes.end()) {
            causes.emplace_back(first->where, deduction);
        } else if (deduction.points > same->second.points) {
            same->second = deduction;
        }
    }
    std::vector<Deduction> deductions;
    for (const auto& [where, deduction] : causes) {
        if (deduction.points > 0) deductions.push_back(deduction);
    }
    return deductions;
}

}  // namespace cugrade
