#include "grader/instructor/marks/history.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/instructor/submissions/csv.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MarkInputs, file, spec, hidden, seed, outcome, points, keeping, overrides, lateness,
                                   parts, held)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastVersion, digest, time, upload)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastMark, shown, judged, handed_in, best_share, maximum, inputs, work, versions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastSubmission, time, share, work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Document, file, origin, sha256)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastStudent, has_handed_in, marks, holds, typed_marks, documents, submissions,
                                   gradebook_shares, gradebook_column, alias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastOverride, work, holds, maximum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Change, regrade, student, exercise, before, after, cause)
// The rest goes row by row.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, title, grades, replaced_grades, overrides, group_aliases)

namespace {

constexpr int kHistoryFormat = 2;

History history_of_format_1(const nlohmann::json& json) {
    // That digest also stood for a choice between several files, where one of them is now assumed.
    const std::string no_file = short_digest({""});
    History history;
    for (const auto& [key, work] : json.at("overrides").items()) {
        std::erase_if(work.get_to(history.overrides[key].work),
                      [&](const auto& part) { return part.second == no_file; });
    }
    const auto add_total = [](PastStudent& past, const std::string& shown) {
        const std::optional<double> total = cell_number(shown, {});
        const double maximum = cell_number(past.marks[kTotal].inputs.points, {}).value_or(0);
        if (total && maximum > 0) past.gradebook_shares.insert(*total / maximum);
    };
    for (const auto& [id, marks] : json.at("marks").items()) {
        PastStudent& past = history.students[id];
        for (const auto& [part, old] : marks.items()) {
            nlohmann::json upgraded = PastMark{};
            upgraded.update(old);
            upgraded["inputs"].update(old.at("grounds"));
            PastMark& mark = upgraded.get_to(past.marks[part]);
            if (mark.handed_in == no_file) mark.handed_in.clear();
            const bool was_judged = !mark.inputs.outcome.empty() && !mark.inputs.outcome.starts_with("todo");
            if (was_judged || mark.best_share > 0) mark.work = WorkSeen::Sure;
            past.has_handed_in |= mark.work == WorkSeen::Sure || mark.inputs.file == "undecided";
        }
        past.has_handed_in &= past.marks[kTotal].shown != "gone";
        add_total(past, past.marks[kTotal].shown);
        if (!json.contains("submissions")) continue;
        for (const nlohmann::json& old : json["submissions"].value(id, nlohmann::json::array()))
            past.submissions.push_back({old.at(0), old.at(1)});
    }
    for (const nlohmann::json& old : json.at("changes")) {
        const Change& change = history.changes.emplace_back(Change{
            old.at("regrade"), old.at("student"), old.at("exercise"), old.at("old"), old.at("new"), old.at("cause")});
        if (change.exercise == kTotal) add_total(history.students[change.student], change.before);
    }
    return history;
}

// A tree of the whole file would take ten times its size, so each student and change is taken out once it is read.
History parse_history(const fs::path& file) {
    using Event = nlohmann::json::parse_event_t;
    const std::string text = read_file(file);
    History history;
    std::string section;
    std::string student;
    nlohmann::json format;
    nlohmann::json rest = nlohmann::json::parse(text, [&](int depth, Event event, nlohmann::json& json) {
        if (event == Event::key && depth <= 2) (depth == 1 ? section : student) = json;
        if (event == Event::value && depth == 1 && section == "format") format = json;
        if (event != Event::object_end || depth != 2 || section == "overrides") return true;
        for (const char* key : {"gradebook_column", "alias"}) json.emplace(key, "");  // Older files lack these.
        if (format == kHistoryFormat && section == "students") json.get_to(history.students[student]);
        if (format == kHistoryFormat && section == "changes") history.changes.push_back(json);
        return false;
    });
    if (rest.at("format") == 1) return history_of_format_1(nlohmann::json::parse(text));
    if (format != kHistoryFormat) {
        throw Error(printable(fmt::format("{} has format {}, but this cugrade reads only formats up to {}.",
                                          file.string(), format.dump(), kHistoryFormat)));
    }
    // What is left in these two sections is no object, so reading it throws.
    for (const char* name : {"students", "changes"}) {
        for (const nlohmann::json& row : rest.at(name)) row.get<Change>();
    }
    rest.emplace("group_aliases", nlohmann::json::object());  // Older files lack it.
    return rest.get_to(history);
}

History history_from_results(const fs::path& results) {
    History history;
    std::error_code is_absent;
    for (const fs::path& file : fs::directory_iterator(results, is_absent)) {
        if (file.extension() != ".json" || !fs::is_regular_file(file)) continue;
        const nlohmann::json result = nlohmann::json::parse(read_file(file), nullptr, false);
        if (!result.contains("cugrade")) continue;
        PastStudent& past = history.students[file.stem()];
        for (const nlohmann::json& exercise : result.at("exercises")) {
            if (exercise.at("status") != "todo") past.marks[exercise.at("id")].work = WorkSeen::Sure;
        }
        past.has_handed_in = !past.marks.empty() || result.at("total") != 0;
    }
    return history;
}

std::string json_line(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string short_digest(const std::vector<std::string>& parts) { return fingerprint(parts).substr(0, 12); }

std::string override_digest(const Override& entry) {
    const bool has_text_value = entry.action == Override::Action::File || entry.action == Override::Action::Time;
    return short_digest({entry.exercise, std::to_string(static_cast<int>(entry.action)),
                         has_text_value ? entry.value : points_text(entry.points), entry.reason});
}

std::string override_key(const std::string& student, const Override& entry) {
    return short_digest({student, override_digest(entry)});
}

History load_history(const fs::path& folder) {
    const bool has_file = fs::exists(folder / kHistoryFile);
    const fs::path source = folder / (has_file ? kHistoryFile : "results");
    try {
        return has_file ? parse_history(source) : history_from_results(source);
    } catch (const nlohmann::json::exception& error) {
        throw Error(printable(fmt::format(
            "{} is damaged: {}. It tells what earlier runs graded. Restore it from a backup. If you have none, grade "
            "all the submissions into a new folder, with a copy of {} if there is one.",
            source.string(), error.what(), kMarkingSheet)));
    }
}

void save_history(const History& history, const fs::path& folder) {
    nlohmann::json start = history;
    start["format"] = kHistoryFormat;
    std::string text = json_line(start);
    text.replace(text.size() - 1, 1, R"(,"students":{)");
    const auto add_row = [&](const std::string& row) { text += (text.ends_with('}') ? ",\n" : "\n") + row; };
    for (const auto& [id, past] : history.students) add_row(json_line(id) + ":" + json_line(past));
    text += R"(},"changes":[)";
    for (const Change& change : history.changes) add_row(json_line(change));
    write_file(folder / kHistoryFile, text.append("]}\n"));
}

}  // namespace cugrade
