#include "grader/instructor/marks/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/marks/marks.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"

#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr std::pair<std::string_view, Override::Action> kActionNames[] = {
    {"mark", Override::Action::Mark},      {"points", Override::Action::Points}, {"excused", Override::Action::Excused},
    {"file", Override::Action::File},      {"time", Override::Action::Time},     {"confirm", Override::Action::Confirm},
    {"comment", Override::Action::Comment}};

class OverrideReader {
public:
    OverrideReader(const Policy& policy, const Course& course, const fs::path& file)
        : policy_(policy), course_(course), file_(file), csv_(read_csv(file)) {}

    std::vector<Override> read() {
        const std::optional<size_t> header = csv_.header({"override"});
        header_ = csv_.rows.empty() ? CsvRow{.line = 1} : csv_.rows[header.value_or(0)];
        for (const std::string_view name : {"student", "exercise", "override", "value", "reason"}) {
            if (header_.column({name})) continue;
            throw Error(
                fmt::format("{}: there is no column `{}`. The header is student,exercise,override,value,reason.",
                            csv_.place(header_), name));
        }
        std::vector<Override> overrides;
        for (size_t index = header.value_or(0) + 1; index < csv_.rows.size(); ++index) {
            const CsvRow& row = csv_.rows[index];
            try {
                if (!awaits_mark(row)) overrides.push_back(read_row(row));
            } catch (const Error& error) {
                throw Error(printable(fmt::format("{}: {}", csv_.place(row), error.what())));
            }
        }
        return overrides;
    }

private:
    std::string cell(const CsvRow& row, std::string_view name) const { return row.cell(header_.column({name})); }

    const MarkedPart* manual_part(const std::string& name) const {
        const auto found = std::find_if(policy_.manual.begin(), policy_.manual.end(), [&](const MarkedPart& part) {
            return caseless(part.id) == caseless(name) || text_cell(part.id) == name;
        });
        return found == policy_.manual.end() ? nullptr : &*found;
    }

    // A row of the marking sheet that has not been filled in.
    bool awaits_mark(const CsvRow& row) const {
        const bool is_of_sheet = file_.filename() == kMarkingSheet || manual_part(cell(row, "exercise")) != nullptr;
        return is_of_sheet && caseless(cell(row, "override")) == "mark" && cell(row, "value").empty() &&
               cell(row, "reason").empty();
    }

    Override read_row(const CsvRow& row) const {
        // An unquoted 7,5 would otherwise be a mark of 7, for the reason "5".
        for (size_t column = header_.cells.size(); column < row.cells.size(); ++column) {
            if (!row.cell(column).empty())
                throw Error("this row has more cells than the header. Put quotes around a cell that holds a comma.");
        }
        Override entry{.place = csv_.place(row),
                       .who = cell(row, "student"),
                       .action = action_named(cell(row, "override")),
                       .value = cell(row, "value"),
                       .reason = cell(row, "reason")};
        if (entry.who.empty()) throw Error("this row names no student.");
        if (entry.who == text_cell(entry.who.substr(1))) entry.who.erase(0, 1);  // As grades.csv has it.
        if (const MarkedPart* part = manual_part(cell(row, "exercise"))) {
            entry.exercise = part->id;
            if (entry.action == Override::Action::Mark && entry.value.empty()) entry.action = Override::Action::Comment;
            if (entry.action == Override::Action::File)
                throw Error("`file` is for an exercise, not for a part that a person marks.");
        } else if (const std::string name = caseless(cell(row, "exercise")); !name.empty() && name != "total") {
            entry.exercise = course_.find(cell(row, "exercise")).id;
        }
        const bool is_manual_mark = entry.action == Override::Action::Mark && manual_part(entry.exercise) != nullptr;
        if (entry.reason.empty() && !is_manual_mark)
            throw Error("every override needs a reason. The student will see it.");
        const bool has_points = entry.action == Override::Action::Mark || entry.action == Override::Action::Points;
        entry.applies = maximum_of(entry.exercise) || (entry.exercise.empty() && !has_points);
        if (has_points) {
            read_points(entry);
        } else if (entry.action == Override::Action::File) {
            read_replacement(entry);
        } else if (entry.action == Override::Action::Time) {
            read_submission_time(entry);
        } else if (!entry.value.empty()) {
            throw Error(
                fmt::format("`{}` takes no value, but here is `{}`.", caseless(cell(row, "override")), entry.value));
        }
        return entry;
    }

    static Override::Action action_named(const std::string& word) {
        for (const auto& [name, action] : kActionNames) {
            if (caseless(word) == name) return action;
        }
        throw Error(fmt::format(
            "the override is `{}`, but has to be mark, points, excused, file, time, confirm or comment.", word));
    }

    void read_replacement(Override& entry) const {
        if (entry.value.empty()) throw Error("`file` needs the replacement's path as its value.");
        std::string path = entry.value;
        std::replace(path.begin(), path.end(), '\\', '/');  // As typed on Windows.
        std::error_code is_absent;
        if (!fs::is_regular_file(file_.parent_path() / path, is_absent)) return;
        if (entry.exercise.empty()) throw Error("`file` needs an exercise, and the replacement's path as its value.");
        entry.file = file_.parent_path() / path;
        read_source(entry.file);
    }

    void read_submission_time(Override& entry) const {
        if (!entry.exercise.empty() || !policy_.deadline)
            throw Error("`time` takes no exercise, and needs a deadline in the policy.");
        entry.time = bare_letters(entry.value) == "ontime" ? WrittenTime{*policy_.deadline, true}
                                                           : read_time(entry.value, policy_.zone);
    }

    // None for what this run does not grade.
    std::optional<double> maximum_of(const std::string& exercise) const {
        if (exercise.empty() && !policy_.is_narrowed()) return policy_.max_total();
        for (size_t index = 0; index < policy_.part_count(); ++index) {
            if (policy_.part(index).id == exercise) return policy_.part(index).max_points;
        }
        return std::nullopt;
    }

    void read_points(Override& entry) const {
        std::string_view text = entry.value;
        const bool is_percentage = text.ends_with('%');
        if (is_percentage) text.remove_suffix(1);
        const std::optional<double> number = cell_number(text, csv_.dialect);
        if (!number) throw Error(fmt::format("expected a value such as 7.5 or 75%, but found `{}`.", entry.value));
        const std::optional<double> maximum = maximum_of(entry.exercise);
        if (!maximum) return;
        entry.points = is_percentage ? *number / 100 * *maximum : *number;
        if (entry.action == Override::Action::Mark && (entry.points < 0 || entry.points > *maximum)) {
            throw Error(fmt::format("a mark here is from 0 to {}, but this is {}. To add or take away, use `points`.",
                                    points_text(*maximum), entry.value));
        }
    }

    const Policy& policy_;
    const Course& course_;
    const fs::path file_;
    const Csv csv_;
    CsvRow header_;
};

}  // namespace

std::vector<Override> load_overrides(const Policy& policy, const Course& course, const fs::path& out_folder) {
    const fs::path sheet = out_folder / kMarkingSheet;
    std::error_code is_absent;
    const bool has_sheet =
        !policy.manual.empty() && fs::exists(sheet, is_absent) && !fs::equivalent(sheet, policy.overrides, is_absent);
    std::vector<Override> overrides =
        has_sheet ? OverrideReader(policy, course, sheet).read() : std::vector<Override>();
    if (policy.overrides.empty()) return overrides;
    for (Override& entry : OverrideReader(policy, course, policy.overrides).read())
        overrides.push_back(std::move(entry));
    return overrides;
}

}  // namespace cugrade
