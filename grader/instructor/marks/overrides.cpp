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

// In the order of Override::Action.
constexpr std::string_view kActionNames[] = {"mark", "points", "excused", "file", "time", "confirm", "comment"};

class OverrideReader {
public:
    OverrideReader(const Policy& policy, const Course& course, const fs::path& file)
        : policy_(policy), course_(course), file_(file), csv_(read_csv(file)) {}

    void read(std::vector<Override>& overrides) {
        const std::optional<size_t> header = csv_.header({"override"});
        header_ = csv_.rows.empty() ? CsvRow{.line = 1} : csv_.rows[header.value_or(0)];
        for (const std::string_view name : {"student", "exercise", "override", "value", "reason"}) {
            if (header_.column({name})) continue;
            throw Error(
                fmt::format("{}: there is no column `{}`. The header is student,exercise,override,value,reason.",
                            csv_.place(header_), name));
        }
        for (size_t index = header.value_or(0) + 1; index < csv_.rows.size(); ++index) {
            const CsvRow& row = csv_.rows[index];
            if (awaits_mark(row)) continue;
            csv_.check_width(row, header_);
            try {
                overrides.push_back(read_row(row));
            } catch (const Error& error) {
                throw Error(printable(fmt::format("{}: {}", csv_.place(row), error.what())));
            }
        }
    }

private:
    std::string cell(const CsvRow& row, std::string_view name) const { return row.cell(header_.column({name})); }

    // Its id; empty if the policy has no such part.
    std::string manual_part(const std::string& name) const {
        const auto found = std::ranges::find_if(policy_.manual, [&](const MarkedPart& part) {
            return caseless(part.id) == caseless(without_apostrophe(name));
        });
        return found == policy_.manual.end() ? "" : found->id;
    }

    std::string exercise_named(const std::string& name) const {
        try {
            return name.empty() || caseless(name) == "total" ? "" : course_.find(name).id;
        } catch (const Error&) {
            if (policy_.manual.empty()) throw;
            throw Error(
                fmt::format("`{}` is neither an exercise nor one of the policy's manual parts, such as `{}`. "
                            "If the part was renamed, rename it in this file too.",
                            name, policy_.manual[0].id));
        }
    }

    // A row of the marking sheet that has not been filled in.
    bool awaits_mark(const CsvRow& row) const {
        const bool is_of_sheet = file_.filename() == kMarkingSheet || !manual_part(cell(row, "exercise")).empty();
        return is_of_sheet && caseless(cell(row, "override")) == "mark" && cell(row, "value").empty() &&
               cell(row, "reason").empty();
    }

    Override read_row(const CsvRow& row) const {
        using enum Override::Action;
        const std::string action = caseless(cell(row, "override"));
        const auto* const known = std::ranges::find(kActionNames, action);
        if (known == std::end(kActionNames)) {
            throw Error(fmt::format(
                "the override is `{}`, but has to be mark, points, excused, file, time, confirm or comment.", action));
        }
        const std::string manual = manual_part(cell(row, "exercise"));
        Override entry{.place = csv_.place(row),
                       .who = without_apostrophe(cell(row, "student")),
                       .exercise = manual.empty() ? exercise_named(cell(row, "exercise")) : manual,
                       .action = static_cast<Override::Action>(known - kActionNames),
                       .value = cell(row, "value"),
                       .reason = cell(row, "reason")};
        if (entry.who.empty()) throw Error("this row names no student.");
        if (!manual.empty() && entry.action == Mark && entry.value.empty()) entry.action = Comment;
        if (!manual.empty() && entry.action == File)
            throw Error("`file` is for an exercise, not for a part that a person marks.");
        if (entry.reason.empty() && (manual.empty() || entry.action != Mark))
            throw Error("every override needs a reason. The student will see it.");
        const bool has_points = entry.action == Mark || entry.action == Points;
        entry.applies = maximum_of(entry.exercise) || (entry.exercise.empty() && !has_points);
        if (has_points) {
            read_points(entry);
        } else if (entry.action == File) {
            read_replacement(entry);
        } else if (entry.action == Time) {
            read_submission_time(entry);
        } else if (!entry.value.empty()) {
            throw Error(fmt::format("`{}` takes no value, but here is `{}`.", action, entry.value));
        }
        return entry;
    }

    void read_replacement(Override& entry) const {
        if (entry.value.empty()) throw Error("`file` needs the replacement's path as its value.");
        const std::string path = replace_all(entry.value, "\\", "/");  // As typed on Windows.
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
        const bool is_percentage = entry.value.ends_with('%');
        const auto number = cell_number(entry.value.substr(0, entry.value.size() - is_percentage), csv_.dialect);
        if (!number) throw Error(fmt::format("expected a value such as 7.5 or 75%, but found `{}`.", entry.value));
        const std::optional<double> maximum = maximum_of(entry.exercise);
        if (!maximum) return;
        entry.points = is_percentage ? *number / 100 * *maximum : *number;
        entry.maximum = *maximum;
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
    std::vector<Override> overrides;
    if (!policy.manual.empty() && fs::exists(sheet, is_absent) && !fs::equivalent(sheet, policy.overrides, is_absent))
        OverrideReader(policy, course, sheet).read(overrides);
    if (!policy.overrides.empty()) OverrideReader(policy, course, policy.overrides).read(overrides);
    return overrides;
}

OverrideList overrides_of_part(const OverrideList& overrides, const std::string& part) {
    OverrideList chosen = overrides;
    std::erase_if(chosen, [&](const Override* entry) { return entry->exercise != part; });
    return chosen;
}

const Override* override_setting_mark(const OverrideList& overrides, const std::string& part) {
    const auto last = std::find_if(overrides.rbegin(), overrides.rend(), [&](const Override* entry) {
        return entry->exercise == part && entry->sets_mark();
    });
    return last == overrides.rend() ? nullptr : *last;
}

bool is_in_effect(const Override& entry, const OverrideList& overrides) {
    const Override* setting = override_setting_mark(overrides, "");
    if (setting == nullptr) setting = override_setting_mark(overrides, entry.exercise);
    return setting == nullptr || setting == &entry;
}

std::string override_row(const std::string& student, const std::string& part, const std::string& action,
                         const std::string& value) {
    return fmt::format("`{}`", trim(csv_bytes({.rows = {{{student, part, action, value, "REASON"}}}})));
}

std::string without_apostrophe(const std::string& cell) {
    return !cell.empty() && cell == text_cell(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace cugrade
