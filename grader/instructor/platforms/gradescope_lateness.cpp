#include "grader/instructor/platforms/gradescope.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/console/terminal.hpp"

namespace cugrade {
namespace {

constexpr const char* kSubmitters = "those who submitted";

// Empty if it is absent or null.
std::string text_at(const nlohmann::json& object, const char* pointer) {
    const nlohmann::json::json_pointer place(pointer);
    if (!object.contains(place) || object.at(place).is_null()) return "";
    return object.at(place).is_string() ? object.at(place).get<std::string>() : object.at(place).dump();
}

Lateness lateness_in(const nlohmann::json& metadata, Policy& policy) {
    const Student member{.group = kSubmitters, .submitted_at = read_time(text_at(metadata, "/created_at")).instant};
    const std::string class_due = text_at(metadata, "/assignment/due_date");
    std::vector<Student> members = {member};
    for (const nlohmann::json& user : metadata.value("users", nlohmann::json::array())) {
        members.push_back(member);
        members.back().identities = {{"email", text_at(user, "/email")}, {"sid", text_at(user, "/sid")}};
        const std::string own_due = text_at(user, "/assignment/due_date");
        if (own_due.empty() || class_due.empty()) continue;
        const Instant due = read_time(own_due).instant;
        if (due > read_time(class_due).instant && due > policy.deadline)
            policy.extensions[kSubmitters] = std::max(policy.extensions[kSubmitters], due);
    }
    std::vector<Notice> of_other_students;
    const std::vector<Lateness> all = lateness_of(members, policy, of_other_students);
    Lateness least = std::ranges::min(all, {}, [](const Lateness& one) { return std::pair(one.late, one.percent); });
    least.assumptions.clear();  // They are about the extensions of the rest of the class.
    return least;
}

}  // namespace

Lateness gradescope_lateness(const fs::path& metadata, Policy policy) {
    if (!policy.deadline) return {};
    try {
        return lateness_in(nlohmann::json::parse(read_file(metadata)), policy);
    } catch (const std::exception& error) {
        complain(metadata.string() + " gives no time of submission: " + error.what());
        Lateness unknown{.note = "The time of this submission is not known, so nothing was taken off for lateness."};
        if (policy.late.percent > 0) unknown.assumptions.push_back({.kind = "late", .doubt = unknown.note});
        return unknown;
    }
}

}  // namespace cugrade
