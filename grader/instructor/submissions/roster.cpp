#include "grader/instructor/submissions/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grader/instructor/submissions/csv.hpp"
#include "grader/instructor/submissions/platforms.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct RosterColumn {
    std::string_view key;
    std::string_view titles;
    bool says_who = true;
};

constexpr std::array<RosterColumn, 15> kRosterColumns = {{
    {"id", "id,identifier,identifiant,identificador,student"},
    {"canvas", "canvas,canvas id,canvas user id"},
    {"moodle", "moodle,moodle id,participant"},
    {"sid", "sid,SIS user id,student id,student number,student no,id number,Matrikelnummer"},
    {"login", "login,SIS login id,login id,username,user,netid,GitHub username,GitHub"},
    {"email", "email,email address,mail,E-Mail-Adresse,adresse de courriel,dirección de correo"},
    {"name", "name,full name,student name,vollständiger Name,nom complet,nombre completo,student"},
    {"first", "first name,given name,Vorname"},
    {"last", "last name,surname,family name,Nachname"},
    {"folder", "folder,repository,repo,repository url,repo url,student repository name"},
    {"group", "group,group name,team,team name", false},
    {"time",
     "submitted at,submission time,submission date,submitted on,last modified submission,submitted,timestamp,time",
     false},
    {"commit", "commit,commit hash,commit sha,commit id,sha,hash", false},
    {"status", "status,statut,estado,stato", false},
    {"due", "due date,Fälligkeitsdatum,date de remise,fecha de entrega", false},
}};

using RosterColumns = std::map<std::string, size_t, std::less<>>;

RosterColumns find_roster_columns(const CsvRow& header) {
    RosterColumns columns;
    for (const RosterColumn& column : kRosterColumns) {
        const std::vector<std::string> titles = split(column.titles, ',');
        if (const auto found = header.column({titles.begin(), titles.end()})) columns.emplace(column.key, *found);
    }
    // Canvas's gradebook: "ID" is its own number, and the student's name or names come before that.
    const bool is_canvas = header.column({"SIS user id", "SIS login id", "section"}) && header.column({"id"}) &&
                           (header.column({"student"}) == 0 || header.column({"last name"}) == 0);
    if (is_canvas) columns["canvas"] = columns.extract("id").mapped();
    return columns;
}

// Without what spreadsheets put around a value to keep it text, or after a whole number.
std::string plain_value(std::string cell) {
    if (cell.starts_with("=\"") && cell.ends_with('"') && cell.size() > 2) cell = cell.substr(2, cell.size() - 3);
    if (cell.starts_with('\'') && cell.find_first_of("=+-@0123456789") == 1) cell.erase(0, 1);
    cell.resize(without_zero_decimals(cell).size());
    return is_listed(caseless(cell), "- n/a #n/a") ? "" : readable_name(cell);
}

// Of the identifier in a Moodle worksheet; empty for any other.
std::string participant_number(std::string_view id) {
    for (const std::string_view word : {"Participant", "Participante", "Partecipante", "Teilnehmer/in", "Deelnemer"}) {
        if (id.starts_with(word) && is_digits(trim(id.substr(word.size()))))
            return std::string(trim(id.substr(word.size())));
    }
    return "";
}

// What people, Moodle and programs write in a cell that has no value. Taken for a group's or a folder's name, it would
// have all who work alone share their files.
bool is_placeholder(const std::string& cell) {
    constexpr std::string_view kWords =
        "defaultgroup notamemberofanygroup memberofmorethanonegroup none no nogroup noteam nopartner norepo individual "
        "individually alone solo single self na nan null nil false empty blank tbd tba todo pending unknown unassigned "
        "notassigned ungrouped missing notapplicable standardgruppe keine keinegruppe aucun aucune groupepardefaut "
        "ninguno ninguna grupopordefecto nessuno geen 无 なし";
    const std::string letters = bare_letters(cell);
    const bool is_spreadsheet_error = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));
    return letters.empty() || is_spreadsheet_error || is_listed(letters, kWords);
}

// Of an address or a path.
std::string last_part(const std::string& text) {
    const std::vector<std::string> parts = path_parts(text);
    if (parts.empty()) return "";
    return parts.back().substr(0, parts.back().size() - (parts.back().ends_with(".git") ? 4 : 0));
}

class RosterReader {
public:
    RosterReader(const fs::path& file, const TimeZone& zone) : csv_(read_csv(file)), zone_(zone) {
        // A title above the header may hold one of these words too.
        constexpr size_t kLastHeaderRow = 20;
        for (size_t index = 0; index < std::min(csv_.rows.size(), kLastHeaderRow); ++index) {
            RosterColumns columns = find_roster_columns(csv_.rows[index]);
            const auto says_who = [&](const RosterColumn& one) { return one.says_who && columns.contains(one.key); };
            if (std::ranges::none_of(kRosterColumns, says_who) || columns.size() <= columns_.size()) continue;
            columns_ = std::move(columns);
            header_ = index;
        }
        if (columns_.empty()) {
            throw Error(
                fmt::format("{} has no header row that says who the students are. Name a column id, name, email, "
                            "login or sid.",
                            csv_.name));
        }
        // Anywhere but in Moodle's worksheet, these may mean a whole tutorial.
        const auto translated = csv_.rows[header_].column({"Gruppe", "Groupe", "Grupo", "Gruppo", "Groep"});
        if (translated && !participant_number(value(csv_.rows.back(), "id")).empty())
            columns_.emplace("group", *translated);
        std::vector<std::string> times;
        for (const CsvRow& row : csv_.rows) times.push_back(value(row, "time"));
        date_order_ = date_order_of(times);
    }

    std::vector<RosterRow> read() const {
        std::vector<RosterRow> roster;
        std::map<std::string, const CsvRow*> row_by_id;
        for (size_t index = header_ + 1; index < csv_.rows.size(); ++index) {
            const CsvRow& row = csv_.rows[index];
            if (!is_a_students(row)) continue;
            RosterRow read = read_row(row);
            const auto [earlier, is_new] = row_by_id.emplace(read.student.id, &row);
            const auto agrees = [&, first = earlier->second](const auto& column) {
                return value(row, column.first) == value(*first, column.first);
            };
            if (is_new)
                roster.push_back(std::move(read));
            else if (!std::ranges::all_of(columns_, agrees))
                throw Error(fmt::format("{}: {} is on line {} too. Give each student one row, and an id of their own.",
                                        csv_.place(row), read.student.id, earlier->second->line));
        }
        if (roster.empty()) throw Error(csv_.name + " lists no student below its header.");
        return roster;
    }

private:
    std::string value(const CsvRow& row, std::string_view key) const {
        const auto column = columns_.find(key);
        return column == columns_.end() ? "" : plain_value(row.cell(column->second));
    }

    std::string real_value(const CsvRow& row, std::string_view key) const {
        const std::string text = value(row, key);
        return is_placeholder(text) ? "" : text;
    }

    // Not Canvas's rows of points and posting policies, nor the header again.
    bool is_a_students(const CsvRow& row) const {
        const CsvRow& header = csv_.rows[header_];
        if (row.cells == header.cells || contains(row.cell(0), "Points Possible")) return false;
        csv_.check_width(row, header);
        return std::ranges::any_of(columns_, [&](const auto& column) { return !value(row, column.first).empty(); });
    }

    RosterRow read_row(const CsvRow& row) const {
        RosterRow read{{}, value(row, "id"), last_part(real_value(row, "folder")), columns_.contains("group")};
        Student& student = read.student;
        for (const char* kind : {"canvas", "moodle", "sid", "login", "email"}) {
            if (!value(row, kind).empty()) student.identities[kind] = value(row, kind);
        }
        if (const std::string number = participant_number(read.id); !number.empty()) {
            student.identities["moodle"] = number;
            read.id.clear();
            read.status = value(row, "status");
            read.due_date = real_value(row, "due");
        }
        student.name = value(row, "name");
        std::string sortable_name = student.name;
        if (const std::string last = value(row, "last");
            !last.empty() && (student.name.empty() || student.name == read.id)) {
            student.name = trim(value(row, "first") + " " + last);
            sortable_name = last + value(row, "first");
        }
        student.id = own_id(read, sortable_name, csv_.place(row));

        student.group = real_value(row, "group");
        student.commit = last_part(real_value(row, "commit"));
        if (real_value(row, "time").empty()) return read;
        try {
            const WrittenTime time = read_time(value(row, "time"), zone_, date_order_);
            student.submitted_at = time.instant;
            student.has_date_only = !time.has_time_of_day;
            student.has_typed_time = participant_number(value(row, "id")).empty();
        } catch (const Error& error) {
            const std::string title = value(csv_.rows[header_], "time");
            throw Error(fmt::format("{}: in the column `{}`, {}", csv_.place(row), title, error.what()));
        }
        return read;
    }

    // The one that their upload would give them, if there is a way to tell.
    static std::string own_id(const RosterRow& read, const std::string& sortable_name, const std::string& place) {
        const std::map<std::string, std::string>& identities = read.student.identities;
        if (!read.id.empty()) return safe_name(read.id);
        if (identities.contains("canvas")) return canvas_student_id(sortable_name, identities.at("canvas"));
        if (identities.contains("moodle"))
            return moodle_student_id(read.student.name.empty() ? "Participant" : read.student.name,
                                     identities.at("moodle"));
        for (const char* kind : {"login", "email", "sid"}) {
            if (identities.contains(kind)) return safe_name(identities.at(kind));
        }
        if (read.student.name.empty() && read.folder.empty())
            throw Error(place + ": this row does not say which student it is for.");
        return safe_name(read.student.name.empty() ? read.folder : read.student.name);
    }

    Csv csv_;
    const TimeZone& zone_;
    RosterColumns columns_;
    size_t header_ = 0;
    DateOrder date_order_ = DateOrder::Unknown;
};

}  // namespace

std::vector<RosterRow> read_roster(const fs::path& file, const TimeZone& zone) {
    return RosterReader(file, zone).read();
}

}  // namespace cugrade
