#include "grader/instructor/marks/class_doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grader/instructor/marks/class_page.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::string commonest_gpu(const ClassMarks& marks, size_t exercise) {
    std::map<std::string, size_t> counts;
    for (const StudentMarks& marked : marks.students) {
        if (const std::string& gpu = marked.marks[exercise].timed_on; !gpu.empty()) ++counts[gpu];
    }
    const auto most = std::max_element(counts.begin(), counts.end(),
                                       [](const auto& left, const auto& right) { return left.second < right.second; });
    return most == counts.end() ? "" : most->first;
}

Assumption of_class(const char* kind, std::string doubt, std::string remedy) {
    return {
        .kind = kind, .doubt = std::move(doubt), .remedy = std::move(remedy), .is_of_total = true, .is_of_class = true};
}

}  // namespace

std::vector<std::string> exercises_without_work(const ClassMarks& marks) {
    std::vector<std::string> ids;
    for (size_t index = 0; index < marks.policy.exercises.size() && !marks.students.empty(); ++index) {
        const auto did_nothing = [&](const StudentMarks& marked) {
            return outcome_of(marked.marks[index]) == "none" && !marked.marks[index].overridden;
        };
        if (std::all_of(marks.students.begin(), marks.students.end(), did_nothing))
            ids.push_back(marks.policy.exercises[index].exercise.id);
    }
    return ids;
}

ClassDoubts::ClassDoubts(const ClassMarks& marks, const DecisionBook& book) : policy_(marks.policy) {
    for (size_t index = 0; index < policy_.exercises.size(); ++index)
        usual_gpus_.push_back(commonest_gpu(marks, index));
    for (const Override* entry : book.for_no_one()) {
        of_everyone_.push_back(of_class(
            "override",
            fmt::format("{} could be for anyone: no one student or group is called `{}`.", entry->place, entry->who),
            "Use an id from grades.csv, or remove the row."));
    }
    if (policy_.gradebook.empty() || policy_.is_narrowed()) return;
    rows_.emplace(policy_, marks.students);
    // The totals are scaled by the maximum.
    if (const std::vector<std::string> ids = exercises_without_work(marks); !policy_.names_exercises && !ids.empty()) {
        of_everyone_.push_back(of_class(
            "unassigned",
            fmt::format("The whole course counts towards the maximum, but no one has work for {}.", join(ids, ", ")),
            "List the assignment's exercises in a policy, or with --exercise."));
    }
}

std::vector<Assumption> ClassDoubts::about_marks(const StudentMarks& marked) const {
    std::vector<Assumption> doubts = of_everyone_;
    for (size_t index = 0; index < usual_gpus_.size(); ++index) {
        const Mark& mark = marked.marks[index];
        if (!policy_.timing_counts || mark.is_decided || mark.timed_on.empty() || mark.timed_on == usual_gpus_[index])
            continue;
        doubts.push_back(of_class(
            "timing",
            fmt::format("Most files were timed on the {} and some on the {}, and ratios differ between models.",
                        usual_gpus_[index], mark.timed_on),
            "Name one in the policy, as `timing: {gpu: NAME}`, and run the command again where that GPU is."));
    }
    if (rows_ && !rows_->stranger().empty() && !marked.student.submitted && marked.student.assumptions.empty()) {
        doubts.push_back({.kind = "gradebook",
                          .doubt = fmt::format("The work of {} matches no row of the gradebook, and could be theirs.",
                                               rows_->stranger()),
                          .remedy = "Match it with a roster, or remove it.",
                          .confirming = "give a zero",
                          .holds_on = HoldsOn::Zero});
    }
    return doubts;
}

std::optional<double> ClassDoubts::share_in_cell(const Student& student) const {
    const WorksheetRow* row = rows_ ? rows_->row_of(student) : nullptr;
    const std::optional<double> entered =
        row != nullptr ? cell_number(rows_->entered_in(*row), rows_->sheet().csv.dialect) : std::nullopt;
    return entered ? std::optional(*entered / row->maximum) : std::nullopt;
}

std::optional<Assumption> ClassDoubts::about_cell(const Student& student, double total,
                                                  const std::set<double>& known) const {
    const WorksheetRow* row = rows_ && rows_->moodle_group().empty() ? rows_->row_of(student) : nullptr;
    if (row == nullptr || row->locked || policy_.max_total() <= 0) return std::nullopt;
    const std::string entered = rows_->entered_in(*row);
    if (entered.empty() || entered == "-" || caseless(entered) == "ex") return std::nullopt;
    const double share = total / policy_.max_total();
    if (const std::optional<double> there = share_in_cell(student)) {
        // Moodle gets no more than the maximum.
        const auto is_there = [&](double other) {
            return std::min(std::abs(other - *there), std::abs(std::min(other, 1.0) - *there)) * row->maximum < 0.011;
        };
        // Before the first run, a platform may have filled in a zero for missing work.
        if (is_there(share) || std::any_of(known.begin(), known.end(), is_there) || (known.empty() && *there < share))
            return std::nullopt;
    }
    return Assumption{
        .kind = "gradebook",
        .doubt = fmt::format("Their cell in the gradebook has {}, which cugrade did not give, and would get {}.",
                             entered, points_text(share * row->maximum)),
        .remedy = "To keep that mark, set their total with the override `mark`.",
        .confirming = "replace it",
        .is_of_total = true};
}

}  // namespace cugrade
