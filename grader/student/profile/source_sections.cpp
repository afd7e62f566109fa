// The part of a profile that gives the cost of each source line.
#include <fmt/core.h>

#include <algorithm>

#include "grader/judge/bounds.hpp"
#include "grader/judge/limits.hpp"
#include "grader/judge/line_cost.hpp"
#include "grader/student/profile/sections.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr size_t kMostLinesInTerminal = 30;

std::vector<std::string> lines_of_source(const std::string& file) {
    try {
        std::vector<std::string> lines = split(replace_all(read_source(file), "\t", "    "), '\n');
        if (!lines.empty() && lines.back().empty()) lines.pop_back();
        return lines;
    } catch (const Error&) {
        return {};  // It has gone since it was compiled; the numbers stand without it.
    }
}

std::string line_in(const std::vector<std::string>& source, int line) {
    return line >= 1 && static_cast<size_t>(line) <= source.size() ? source[line - 1] : "";
}

// "4.2M (8×)", where the line does 8 times the work that it needs.
std::string count_with_waste(uint64_t count, double factor) {
    return short_count(static_cast<double>(count)) + (factor >= 1.05 ? fmt::format(" ({:.2g}×)", factor) : "");
}

ProfileRow cost_row(const LineCost& line, double whole_us, const std::string& code) {
    const Counts& counts = line.counts;
    const double share = line.share_us.sum() / whole_us;
    return {{std::to_string(line.where.line), percentage(share),
             sectors_of(counts) > 0 ? count_with_waste(sectors_of(counts), average_of(Measure::SectorOverhead, counts))
                                    : "",
             counts.ideal_shared_passes > 0
                 ? count_with_waste(conflicts_of(counts), average_of(Measure::BankConflictWays, counts))
                 : "",
             counts.instructions > 0 ? fmt::format("{:.0f}", average_of(Measure::ActiveLanes, counts)) : "", code},
            share,
            "",
            share > 0 ? fmt::format("Bound by {}.", info_of(line.share_us.largest()).phrase) : ""};
}

}  // namespace

std::string source_line(const SourceLine& where) { return line_in(lines_of_source(where.file), where.line); }

std::vector<ProfileSection> source_sections(const ExerciseResult& result, bool whole_source) {
    std::vector<LineCost> lines = line_costs(*result.estimate);
    if (lines.empty()) return {};
    const double whole_us = result.estimate->student.share_us.sum();
    double rest_us = whole_us;
    for (const LineCost& line : lines) rest_us -= line.share_us.sum();
    const size_t left_out = whole_source ? 0 : lines.size() - std::min(lines.size(), kMostLinesInTerminal);
    std::ranges::stable_sort(lines, std::greater(), [](const LineCost& line) { return line.share_us.sum(); });
    lines.resize(lines.size() - left_out);
    std::map<std::string, std::map<int, const LineCost*>> by_file;
    for (const LineCost& line : lines) by_file[line.where.file][line.where.line] = &line;

    const SourceLine blamed = next_step(result).where;
    std::vector<ProfileSection> sections;
    for (auto& [file, costs] : by_file) {
        using enum ColumnKind;
        ProfileSection section{.id = "source",
                               .title = "Lines of " + file,
                               .columns = {{"line", Number},
                                           {"time", Bar},

                                           {"sectors", Number},
                                           {"bank conflicts", Number},
                                           {"lanes", Number},
                                           {"", Code}}};
        const std::vector<std::string> source = lines_of_source(file);
        for (int line = 1; whole_source && line <= std::ssize(source); ++line) costs.try_emplace(line, nullptr);
        for (const auto& [line, cost] : costs) {
            const std::string code = line_in(source, line);
            section.rows.push_back(cost != nullptr ? cost_row(*cost, whole_us, code)
                                                   : ProfileRow{{std::to_string(line), "", "", "", "", code}});
            if (blamed == SourceLine{file, line}) section.rows.back().tag = "blamed";
        }
        sections.push_back(std::move(section));
    }
    std::vector<std::string>& notes = sections.back().notes;
    if (left_out > 0)
        notes.push_back("Not shown: " + count_of(left_out, "cheaper line") + ". --format html shows all.");
    if (rest_us >= 0.01 * whole_us) {
        notes.push_back(percentage(rest_us / whole_us) +
                        " of the time is on no line: launches, the start of blocks, copies, or code in a library.");
    }
    notes.emplace_back("A sector is 32 bytes of global memory. A bank conflict is an extra pass of shared memory.");
    notes.emplace_back(
        "(8×) means 8 times the work that the data needs. Lanes are the threads at work, of 32 in a warp.");
    return sections;
}

}  // namespace cugrade
