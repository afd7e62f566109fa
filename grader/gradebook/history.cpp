#include "grader/gradebook/history.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "grader/intake/group_work.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr int kHistoryFormat = 1;

struct GroundWords {
    Ground ground;
    const char* key;
    const char* changed;
};

constexpr GroundWords kGrounds[] = {
    {Ground::File, "file", "the file changed"},
    {Ground::Spec, "spec", "the spec changed"},
    {Ground::HiddenCases, "hidden", "the hidden cases changed"},
    {Ground::Seed, "seed", "the seed changed"},
    {Ground::Outcome, "outcome", "it was judged again"},
    {Ground::Points, "points", "the policy's points changed"},
    {Ground::Keeping, "keeping", "keeping the higher mark was turned on or off"},
    {Ground::Overrides, "overrides", "an override changed"},
    {Ground::Lateness, "lateness", "the late penalty changed"},
    {Ground::Parts, "parts", "an exercise's mark changed"},
};

nlohmann::json past_mark_json(const PastMark& mark) {
    nlohmann::json grounds = nlohmann::json::object();
    for (const GroundWords& words : kGrounds) {
        if (mark.grounds.contains(words.ground)) grounds[words.key] = mark.grounds.at(words.ground);
    }
    return {{"shown", mark.shown},
            {"judged", mark.judged},
            {"handed_in", mark.handed_in},
            {"best_share", mark.best_share},
            {"grounds", grounds}};
}

PastMark past_mark_from(const nlohmann::json& json) {
    PastMark mark{json.at("shown"), json.at("judged"), json.at("handed_in"), json.at("best_share")};
    for (const GroundWords& words : kGrounds) {
        if (json.at("grounds").contains(words.key)) mark.grounds[words.ground] = json.at("grounds").at(words.key);
    }
    return mark;
}

[[noreturn]] void refuse_format(const fs::path& file, const nlohmann::json& format) {
    throw Error(fmt::format("{} has format {}, but this cugrade reads only format {}.", file.string(), format.dump(),
                            kHistoryFormat));
}

[[noreturn]] void refuse_as_damaged(const fs::path& file, std::string_view how) {
    throw Error(printable(
        fmt::format("{} is damaged: {}. It holds the marks of earlier runs. Restore it, or delete it to forget them.",
                    file.string(), how)));
}

// A tree of the whole file would take ten times its size, so each mark and change is taken out as soon as it is read.
// Returns the rest.
nlohmann::json take_out_rows(const fs::path& file, History& history) {
    using Event = nlohmann::json::parse_event_t;
    std::string section;
    std::string student;
    return nlohmann::json::parse(read_file(file), [&](int depth, Event event, const nlohmann::json& json) {
        if (event == Event::key && depth <= 2) (depth == 1 ? section : student) = json;
        if (event == Event::value && depth == 1 && section == "format" && json != kHistoryFormat)
            refuse_format(file, json);
        if (event != Event::object_end || depth != 2) return true;
        if (section == "marks") {
            for (const auto& mark : json.items()) history.marks[student][mark.key()] = past_mark_from(mark.value());
        } else if (section == "changes") {
            history.changes.push_back({json.at("regrade"), json.at("student"), json.at("exercise"), json.at("old"),
                                       json.at("new"), json.at("cause")});
        }
        return section != "marks" && section != "changes";
    });
}

std::string json_bytes(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string short_digest(const std::vector<std::string>& parts) { return fingerprint(parts).substr(0, 12); }

std::string changed_grounds(const Grounds& before, const Grounds& after, const std::string& judges_cause) {
    std::vector<std::string> causes;
    for (const GroundWords& words : kGrounds) {
        // Where there was no file, there was no spec or seed to judge it by.
        if (!before.contains(words.ground) || !after.contains(words.ground)) continue;
        if (before.at(words.ground) == after.at(words.ground)) continue;
        if (words.ground != Ground::Outcome) {
            causes.emplace_back(words.changed);
        } else if (causes.empty()) {  // Or else the grounds before it have explained it.
            causes.push_back(judges_cause.empty() ? words.changed : judges_cause);
        }
    }
    return causes.empty() ? "cugrade changed" : join(causes, "; ");
}

void follow_new_names(History& history, const std::vector<Student>& students) {
    const auto number_in = [](const std::string& id) { return id.substr(id.rfind('_') + 1); };
    std::set<std::string_view> present;
    for (const Student& student : students) present.insert(student.id);
    std::multimap<std::string, std::string> absent_by_number;
    for (const auto& [id, marks] : history.marks) {
        if (!present.contains(id) && contains(id, "_")) absent_by_number.emplace(number_in(id), id);
    }
    for (const Student& student : students) {
        const std::string number = number_in(student.id);
        const auto has_it_from = [&](const char* platform) {
            return student.identities.contains(platform) && student.identities.at(platform) == number;
        };
        if (history.marks.contains(student.id) || absent_by_number.count(number) != 1) continue;
        const std::string old_id = absent_by_number.find(number)->second;
        // On Moodle, a group may have the same number.
        const bool is_akin = could_be_one_person({old_id.substr(0, old_id.rfind('_')), student.name});
        if (!has_it_from("canvas") && !(has_it_from("moodle") && is_akin)) continue;
        absent_by_number.erase(number);
        history.marks[student.id] = std::move(history.marks.extract(old_id).mapped());
        if (auto earlier = history.submissions.extract(old_id))
            history.submissions[student.id] = std::move(earlier.mapped());
    }
}

History load_history(const fs::path& folder) {
    const fs::path file = folder / kHistoryFile;
    if (!fs::exists(file)) return {};
    try {
        History history;
        const nlohmann::json rest = take_out_rows(file, history);
        if (rest.at("format") != kHistoryFormat) refuse_format(file, rest.at("format"));
        rest.at("overrides").get_to(history.overrides);
        if (rest.contains("submissions")) rest.at("submissions").get_to(history.submissions);
        if (rest.at("marks").empty() && rest.at("changes").empty()) return history;
        refuse_as_damaged(file, "a row is not an object");
    } catch (const nlohmann::json::exception& error) {
        refuse_as_damaged(file, error.what());
    }
}

void save_history(const History& history, const fs::path& folder) {
    std::string text = fmt::format(R"({{"format":{},"overrides":{},"submissions":{},"marks":{{)", kHistoryFormat,
                                   json_bytes(history.overrides), json_bytes(history.submissions));
    const auto add_row = [&](const std::string& row) { text += (text.ends_with('}') ? ",\n" : "\n") + row; };
    for (const auto& [student, marks] : history.marks) {
        nlohmann::json row = nlohmann::json::object();
        for (const auto& [exercise, mark] : marks) row[exercise] = past_mark_json(mark);
        add_row(json_bytes(student) + ":" + json_bytes(row));
    }
    text += R"(},"changes":[)";
    for (const Change& change : history.changes) {
        add_row(json_bytes({{"regrade", change.regrade},
                            {"student", change.student},
                            {"exercise", change.exercise},
                            {"old", change.before},
                            {"new", change.after},
                            {"cause", change.cause}}));
    }
    write_file(folder / kHistoryFile, text.append("]}\n"));
}

}  // namespace cugrade
