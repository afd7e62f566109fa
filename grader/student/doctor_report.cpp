#include <fmt/core.h>

#include "grader/report/finding_text.hpp"
#include "grader/report/json_report.hpp"
#include "grader/student/doctor.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

std::string text_machine_report(const MachineReport& report, TextStyle style) {
    constexpr Verdict kMarks[] = {Verdict::Pass, Verdict::Slow, Verdict::Fail, Verdict::Todo};  // By Health.
    const std::string margin(17, ' ');
    std::string text;
    for (const MachineCheck& check : report.checks) {
        text += fmt::format("{} {:<15}", verdict_mark(kMarks[static_cast<size_t>(check.health)], style), check.name);
        text += indented(check.detail, margin).substr(margin.size());
        if (!check.remedy.empty()) text += indented(check.remedy, margin);
    }
    const auto limit = [&](const char* name) {
        std::vector<std::string> numbers;
        for (const int number : report.limits.at(name)) numbers.push_back(with_commas(number));
        return join(numbers, " × ");
    };
    return fmt::format(
        "{}\nLaunch limits of {}, which has {} multiprocessors:\n"
        "  a block   {} threads in all, within {}, and {} bytes of shared memory\n"
        "  a grid    {} blocks\n\n{}\n",
        text, printable(report.device), limit("multiprocessors"), limit("threads_per_block"), limit("block"),
        limit("shared_bytes_per_block"), limit("grid"),
        report.can_check() ? "Ready to check exercises." : "Nothing can be checked until each ✗ is mended.");
}

std::string json_machine_report(const MachineReport& report) {
    constexpr const char* kNames[] = {"ok", "limited", "broken", "skipped"};  // By Health.
    ReportJson json = {{"format", 1}, {"ready", report.can_check()}};
    for (const MachineCheck& check : report.checks) {
        json["checks"].push_back({{"name", check.name},
                                  {"status", kNames[static_cast<size_t>(check.health)]},
                                  {"detail", printable(check.detail)},
                                  {"remedy", json_text(check.remedy)}});
    }
    json["limits"]["device"] = printable(report.device);
    for (const auto& [name, values] : report.limits)
        json["limits"][name] = values.size() == 1 ? ReportJson(values[0]) : ReportJson(values);
    return json.dump(2) + "\n";
}

}  // namespace cugrade
