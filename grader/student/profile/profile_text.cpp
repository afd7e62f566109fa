// A profile in the terminal.
#include <fmt/core.h>

#include <algorithm>

#include "grader/report/exercise_text.hpp"
#include "grader/report/finding_text.hpp"
#include "grader/student/profile/sections.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr size_t kBarCells = 8;
constexpr size_t kLongestCode = 160;
constexpr size_t kLongestCheapCode = 56;
constexpr double kCheapShare = 0.05;

size_t letters_in(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string bar_text(double share) {
    constexpr std::string_view kEighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const size_t eighths = std::lround(std::clamp(share, 0.0, 1.0) * kBarCells * 8);
    const std::string bar = replace_all(std::string(eighths / 8, '#'), "#", "█").append(kEighths[eighths % 8]);
    return bar + std::string(kBarCells - letters_in(bar), ' ');
}

std::string cell_text(const ProfileSection& section, const ProfileRow& row, size_t column) {
    const std::string& cell = row.cells[column];
    const ColumnKind kind = section.columns[column].kind;
    if (kind == ColumnKind::Bar) return cell + " " + bar_text(row.bar);
    if (kind == ColumnKind::Code)
        return "│ " +
               clipped(trim(cell), section.id == "source" && row.bar < kCheapShare ? kLongestCheapCode : kLongestCode);
    if (!section.roofline || column > 0) return printable(cell);
    return fmt::format("{} {}", section.roofline->points[&row - section.rows.data()].mark, cell);
}

std::string table_text(const ProfileSection& section, TextStyle style) {
    std::vector<std::string> lines(1 + section.rows.size());
    for (size_t column = 0; column < section.columns.size(); ++column) {
        const auto& [heading, kind] = section.columns[column];
        const auto is_filled = [&](const ProfileRow& row) { return !row.cells[column].empty(); };
        if (std::ranges::none_of(section.rows, is_filled)) continue;
        std::vector<std::string> cells = {printable(heading)};
        for (const ProfileRow& row : section.rows) cells.push_back(cell_text(section, row, column));
        // Only the cells of a bar's column have the bar, so its heading starts at the left.
        const auto first = cells.begin() + (kind == ColumnKind::Bar ? 1 : 0);
        const size_t digits = letters_in(*std::ranges::max_element(first, cells.end(), {}, letters_in));
        if (kind == ColumnKind::Number || kind == ColumnKind::Bar)
            std::for_each(first, cells.end(),
                          [&](std::string& cell) { cell.insert(0, digits - letters_in(cell), ' '); });
        const size_t width = std::max(digits, letters_in(cells[0]));
        for (size_t row = 0; row < cells.size(); ++row)
            lines[row] += "  " + cells[row] + std::string(width - letters_in(cells[row]), ' ');
    }
    std::string text;
    for (size_t row = 0; row < lines.size(); ++row) {
        std::string& line = lines[row];
        line.erase(line.find_last_not_of(' ') + 1);
        if (line.empty()) continue;
        const bool is_blamed = row > 0 && section.rows[row - 1].tag == "blamed";
        text += (row == 0    ? coloured(line, Colour::Faint, style)
                 : is_blamed ? coloured(line, Colour::Yellow, style)
                             : line) +
                "\n";
    }
    return text;
}

}  // namespace

std::string profile_text(const SpeedProfile& profile, TextStyle style) {
    std::vector<std::string> texts;
    for (const ProfileSection& section : profile_sections(profile, false)) {
        std::string text = coloured(printable(section.title), Colour::Bold, style) + "\n";
        for (const std::string& paragraph : section.lead) text += indented(paragraph, "  ");
        if (section.roofline) text += "\n" + indented(roofline_drawing(*section.roofline), "  ");
        text += table_text(section, style);
        for (const std::string& note : section.notes)
            text += "  " + coloured(printable(note), Colour::Faint, style) + "\n";
        texts.push_back(text);
    }
    return join(texts, "\n");
}

}  // namespace cugrade
