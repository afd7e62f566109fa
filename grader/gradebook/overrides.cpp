#include "grader/gradebook/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/gradebook/marks.hpp"
#include "grader/intake/csv.hpp"
#include "grader/intake/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr std::pair<std::string_view, Override::Action> kActionNames[] = {{"mark", Override::Action::Mark},
                                                                          {"points", Override::Action::Points},
                                                                          {"excused", Override::Action::Excused},
                                                                          {"file", Override::Action::File}};

class OverrideReader {
public:
    OverrideReader(const Policy& policy, const Course& course)
        : policy_(policy), course_(course), csv_(read_csv(policy.overrides)) {}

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
                overrides.push_back(read_row(row));
            } catch (const Error& error) {
                throw Error(printable(fmt::format("{}: {}", csv_.place(row), error.what())));
            }
        }
        return overrides;
    }

private:
    std::string cell(const CsvRow& row, std::string_view name) const { return row.cell(header_.column({name})); }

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
        if (entry.reason.empty()) throw Error("every override needs a reason. The student will see it.");
        if (const std::string name = caseless(cell(row, "exercise")); !name.empty() && name != "total")
            entry.exercise = course_.find(cell(row, "exercise")).id;
        entry.applies =
            maximum_of(entry.exercise) || (entry.exercise.empty() && entry.action == Override::Action::Excused);

        if (entry.action == Override::Action::File) {
            read_replacement(entry);
        } else if (entry.action != Override::Action::Excused) {
            read_points(entry);
        } else if (!entry.value.empty()) {
            throw Error(fmt::format("`excused` takes no value, but here is `{}`.", entry.value));
        }
        return entry;
    }

    static Override::Action action_named(const std::string& word) {
        for (const auto& [name, action] : kActionNames) {
            if (caseless(word) == name) return action;
        }
        throw Error(fmt::format("the override is `{}`, but has to be mark, points, excused or file.", word));
    }

    void read_replacement(Override& entry) const {
        if (entry.exercise.empty() || entry.value.empty())
            throw Error("`file` needs an exercise, and the replacement's path as its value.");
        std::string path = entry.value;
        std::replace(path.begin(), path.end(), '\\', '/');  // As typed on Windows.
        entry.file = policy_.overrides.parent_path() / path;
        read_source(entry.file);
    }

    // None for what this run does not grade.
    std::optional<double> maximum_of(const std::string& exercise) const {
        if (exercise.empty() && !policy_.is_narrowed()) return policy_.max_total();
        for (const AssignedExercise& assigned : policy_.exercises) {
            if (assigned.exercise.id == exercise) return assigned.max_points;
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
    const Csv csv_;
    CsvRow header_;
};

void replace_file(Override& entry, Student& student, const fs::path& staging) {
    const fs::path folder = staging / ".replaced" / student.id / entry.exercise;
    std::string& handed_in = entry.replaced[student.id];
    if (const auto own = student.files.find(entry.exercise); own != student.files.end()) {
        handed_in = own->second.sha256;
        if (own->second.file.parent_path() != folder) {
            fs::create_directories(folder);
            fs::copy(own->second.file.parent_path(), folder, fs::copy_options::recursive);
        }
    }
    const std::string bytes = read_file(entry.file);
    write_file(folder / "kernel.cu", bytes);
    student.files[entry.exercise] = {folder / "kernel.cu", entry.file.string(), sha256(bytes)};
    std::erase(student.undecided, entry.exercise);
    student.submitted = true;
}

}  // namespace

std::vector<Override> load_overrides(const Policy& policy, const Course& course) {
    return policy.overrides.empty() ? std::vector<Override>() : OverrideReader(policy, course).read();
}

void use_replacements(std::vector<Override>& overrides, Intake& intake, const fs::path& staging) {
    fs::remove_all(staging / ".replaced");
    for (Override& entry : overrides) {
        if (entry.action != Override::Action::File || !entry.applies) continue;
        for (const size_t index : students_named(intake.students, entry.who))
            replace_file(entry, intake.students[index], staging);
    }
}

}  // namespace cugrade
