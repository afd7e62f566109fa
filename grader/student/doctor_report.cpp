#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "grader/report/finding_text.hpp"
#include "grader/student/doctor.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct HealthLook {
    const char* name;
    Verdict mark;
};

HealthLook look_of(Health health) {
    constexpr std::array<HealthLook, 4> kLooks = {
        {{"ok", Verdict::Pass}, {"limited", Verdict::Slow}, {"broken", Verdict::Fail}, {"skipped", Verdict::Todo}}};
    return kLooks.at(static_cast<size_t>(health));
}

std::string limit_lines(const Checkup& checkup) {
    const auto limit = [&](const char* name) {
        std::vector<std::string> numbers;
        for (const int number : checkup.limits.at(name)) numbers.push_back(with_commas(number));
        return join(numbers, " × ");
    };
    return fmt::format(
        "Launch limits of {}, which has {} multiprocessors:\n"
        "  a block   {} threads in all, within {}, and {} bytes of shared memory\n"
        "  a grid    {} blocks\n",
        printable(checkup.device), limit("multiprocessors"), limit("threads_per_block"), limit("block"),
        limit("shared_bytes_per_block"), limit("grid"));
}

}  // namespace

std::string text_checkup(const Checkup& checkup, TextStyle style) {
    const std::string margin(17, ' ');
    std::string text;
    for (const Vital& vital : checkup.vitals) {
        text += fmt::format("{} {:<15}", verdict_mark(look_of(vital.health).mark, style), vital.name);
        text += indented(vital.detail, margin).substr(margin.size());
        if (!vital.remedy.empty()) text += indented(vital.remedy, margin);
    }
    return fmt::format(
        "{}\n{}\n{}\n", text, limit_lines(checkup),
        checkup.can_check() ? "Ready to check exercises." : "Nothing can be checked until each ✗ is mended.");
}

std::string json_checkup(const Checkup& checkup) {
    using Json = nlohmann::json;
    Json checks = Json::array();
    for (const Vital& vital : checkup.vitals) {
        checks.push_back({{"name", vital.name},
                          {"status", look_of(vital.health).name},
                          {"detail", printable(vital.detail)},
                          {"remedy", vital.remedy.empty() ? Json() : Json(printable(vital.remedy))}});
    }
    Json limits = {{"device", printable(checkup.device)}};
    for (const auto& [name, values] : checkup.limits)
        limits[name] = values.size() == 1 ? Json(values[0]) : Json(values);
    return Json{{"format", 1}, {"ready", checkup.can_check()}, {"checks", checks}, {"limits", limits}}.dump(2) + "\n";
}

}  // namespace cugrade
