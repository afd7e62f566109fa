#include "grader/instructor/marks/publish.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/instructor/marks/gradebook.hpp"
#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/marks/notices.hpp"
#include "grader/instructor/marks/output_files.hpp"
#include "grader/instructor/marks/speeds.hpp"
#include "grader/report/finding_text.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr const char* kRegradesFile = "regrades.csv";
constexpr const char* kReportFile = "index.html";
constexpr size_t kListedLines = 5;

std::string short_list(const std::string& heading, size_t count, std::string_view where,
                       const std::function<std::string(size_t)>& line) {
    std::string text = fmt::format("\n{} ({}):\n", printable(heading), count);
    for (size_t index = 0; index < std::min(count, kListedLines); ++index) text += indented(line(index), "  ");
    if (count > kListedLines) text += fmt::format("  and {} more, in {}\n", count - kListedLines, where);
    return text;
}

std::string counts_line(const ClassMarks& marks) {
    const Overview overview = overview_of(marks);
    std::string text = fmt::format("{}: {}", marks.policy.title, count_of(marks.students.size(), "student"));
    if (!overview.totals.empty()) {
        text += fmt::format(", mean {} and median {} of {}", points_text(overview.mean), points_text(overview.median),
                            points_text(marks.policy.max_total()));
        if (overview.totals.size() < marks.students.size())
            text += fmt::format(" among the {} with work and a total", overview.totals.size());
    }
    if (overview.incomplete > 0)
        text += fmt::format(". {} {} not complete", count_of(overview.incomplete, "total"),
                            overview.incomplete == 1 ? "is" : "are");
    return text + ".\n";
}

std::string summary_of(const ClassMarks& marks, const std::vector<fs::path>& files) {
    std::string text = counts_line(marks);
    for (const NoticeGroup& group : group_notices(marks.notices)) {
        text += short_list(group.heading, group.notices.size(), kReportFile, [&](size_t index) {
            const std::string subject = subject_of(*group.notices[index]);
            return subject + (subject.empty() ? "" : ": ") + group.notices[index]->message;
        });
    }
    if (marks.new_changes > 0) {
        text += short_list("Changed since the last run", marks.new_changes, kRegradesFile, [&](size_t index) {
            const Change& change = marks.changes[marks.changes.size() - marks.new_changes + index];
            return fmt::format("{}, {}: {} → {} ({})", change.student, change.exercise, change.before, change.after,
                               change.cause);
        });
    }
    text += "\nWritten:\n";
    for (const fs::path& file : files) text += indented(file.string(), "  ");
    return text;
}

// Instructors give files of their own such names too.
void refuse_to_replace_own_files(const Policy& policy, const fs::path& folder) {
    const bool has_marks = fs::exists(folder / kHistoryFile) || (fs::is_regular_file(folder / kGradesFile) &&
                                                                 is_grades_csv(read_file(folder / kGradesFile)));
    for (const char* name : {kGradesFile, kRegradesFile, kReportFile, kSpeedsFile}) {
        const fs::path file = folder / name;
        std::error_code is_absent;
        const auto is_it = [&](const fs::path& input) { return fs::equivalent(input, file, is_absent); };
        const bool is_ours = file.filename() == kSpeedsFile ? is_speeds_page(file) : has_marks;
        if (is_it(policy.roster) || is_it(policy.overrides) || is_it(policy.gradebook) ||
            (!is_ours && fs::exists(file)))
            throw Error(
                printable(file.string()) +
                " is a file of yours, and the results would replace it. Move it, or choose another folder for them.");
    }
}

}  // namespace

void check_publishing(const Policy& policy, const fs::path& folder) {
    refuse_to_replace_own_files(policy, folder);
    refuse_other_assignment(load_history(folder), policy, folder);
    if (!policy.gradebook.empty()) read_gradebook(policy);
}

std::string publish(ClassMarks& marks, const fs::path& folder, const StudentWriter& also_write) {
    std::vector<fs::path> files;
    write_file(files.emplace_back(folder / kGradesFile), grades_csv(marks));
    if (marks.changes.empty()) {
        fs::remove(folder / kRegradesFile);
    } else {
        write_file(files.emplace_back(folder / kRegradesFile), regrades_csv(marks.changes));
    }
    if (!marks.policy.manual.empty()) update_marking_sheet(marks, files.emplace_back(folder / kMarkingSheet));
    write_feedback_pages(marks, folder, also_write);
    files.push_back(folder / "feedback/");
    if (std::optional<fs::path> speeds = write_speeds_page(marks, folder)) files.push_back(std::move(*speeds));
    for (fs::path& file : write_uploads(marks, folder)) files.push_back(std::move(file));
    if (std::optional<fs::path> readme = export_for_similarity(marks, folder)) files.push_back(std::move(*readme));
    report_identical_files(marks);
    const std::string page = class_page(marks, files, folder);
    write_file(files.emplace_back(folder / kReportFile), page);
    return summary_of(marks, files);
}

}  // namespace cugrade
