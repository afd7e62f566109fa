#include "grader/instructor/marks/history.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "grader/instructor/submissions/csv.hpp"
#include "grader/instructor/submissions/group_work.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

static void to_json(nlohmann::json& json, const PastSubmission& submission) {
    json = nlohmann::json::array({submission.time, submission.share, submission.work});
}

static void from_json(const nlohmann::json& json, PastSubmission& submission) {
    submission = {json.at(0), json.at(1), json.size() > 2 ? json.at(2) : ""};
}

namespace {

constexpr int kHistoryFormat = 2;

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
    {Ground::Held, "held", "a question about it came up or was decided"},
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

void check_format(const fs::path& file, const nlohmann::json& format) {
    if (format == 1 || format == kHistoryFormat) return;
    throw Error(fmt::format("{} has format {}, but this cugrade reads only formats up to {}.", file.string(),
                            format.dump(), kHistoryFormat));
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
        if (event == Event::value && depth == 1 && section == "format") check_format(file, json);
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

void upgrade_from_format_1(History& history) {
    // That digest also stood for a choice between several files, where one of them is now assumed.
    const std::string no_file = short_digest({""});
    for (auto& [entry, handed_in] : history.overrides)
        std::erase_if(handed_in, [&](const auto& exercise) { return exercise.second == no_file; });
    const auto add_total = [&](const std::string& student, const std::string& shown) {
        const auto marks = history.marks.find(student);
        if (marks == history.marks.end() || !marks->second.contains(kTotal)) return;
        const std::optional<double> total = cell_number(shown, {});
        const double most = cell_number(marks->second.at(kTotal).grounds[Ground::Points], {}).value_or(0);
        if (total && most > 0) history.gradebook_shares[student].insert(*total / most);
    };
    for (auto& [student, marks] : history.marks) {
        for (auto& [part, mark] : marks) {
            if (mark.handed_in == no_file) mark.handed_in.clear();
            if (part == kTotal) add_total(student, mark.shown);
        }
    }
    for (const Change& change : history.changes) {
        if (change.exercise == kTotal) add_total(change.student, change.before);
    }
}

// Without the students who have none.
template <class Map>
nlohmann::json entries_json(const Map& by_student) {
    nlohmann::json json = nlohmann::json::object();
    for (const auto& [student, entries] : by_student) {
        if (!entries.empty()) json[student] = entries;
    }
    return json;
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
        if (words.ground == Ground::Held && !causes.empty()) continue;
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
        if (auto earlier = history.gradebook_shares.extract(old_id))
            history.gradebook_shares[student.id] = std::move(earlier.mapped());
    }
}

History load_history(const fs::path& folder) {
    const fs::path file = folder / kHistoryFile;
    if (!fs::exists(file)) return {};
    try {
        History history;
        const nlohmann::json rest = take_out_rows(file, history);
        check_format(file, rest.at("format"));
        rest.at("overrides").get_to(history.overrides);
        if (rest.contains("submissions")) rest.at("submissions").get_to(history.submissions);
        if (rest.at("format") == 1) {
            upgrade_from_format_1(history);
        } else {
            rest.at("title").get_to(history.title);
            rest.at("questions").get_to(history.questions);
            rest.at("gradebook_shares").get_to(history.gradebook_shares);
        }
        if (rest.at("marks").empty() && rest.at("changes").empty()) return history;
        refuse_as_damaged(file, "a row is not an object");
    } catch (const nlohmann::json::exception& error) {
        refuse_as_damaged(file, error.what());
    }
}

void save_history(const History& history, const fs::path& folder) {
    std::string text = fmt::format(
        R"({{"format":{},"title":{},"overrides":{},"questions":{},"submissions":{},"gradebook_shares":{},"marks":{{)",
        kHistoryFormat, json_bytes(history.title), json_bytes(history.overrides),
        json_bytes(entries_json(history.questions)), json_bytes(entries_json(history.submissions)),
        json_bytes(entries_json(history.gradebook_shares)));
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
