#include "grader/student/pictures/terminal_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kMapIndent = "  ";
constexpr size_t kMapRoom = kMapColumns - kMapIndent.size();

// Without the sequences that colour it.
size_t columns_in(std::string_view text) {
    size_t columns = 0;
    for (size_t place = 0; place < text.size(); ++place) {
        if (text[place] == '\x1b') {
            place = text.find('m', place);
        } else if ((text[place] & 0xc0) != 0x80) {
            ++columns;
        }
    }
    return columns;
}

// Breaks between items only.
void add_wrapped(const std::vector<std::string>& items, std::string_view gap, std::vector<std::string>& lines) {
    lines.emplace_back();
    for (const std::string& item : items) {
        if (!lines.back().empty() && columns_in(lines.back()) + gap.size() + columns_in(item) > kMapRoom)
            lines.emplace_back();
        lines.back() += (lines.back().empty() ? "" : std::string(gap)) + item;
    }
}

std::string number_text(uint64_t number) { return with_commas(static_cast<int64_t>(number)); }

std::vector<std::string> heading_of(const BufferMap& map, const Drawing& drawing) {
    const Layout& layout = map.layout;
    std::vector<std::string> phrases =
        split(printable(fmt::format("Map of {}, with {}.", map.argument->name, case_text(map.replay->task.name))), ' ');
    if (drawing.scale != Extents{1, 1, 1}) {
        std::vector<std::string> sides;
        for (size_t axis = 3 - layout.rank; axis < 3; ++axis) sides.push_back(number_text(drawing.scale[axis]));
        phrases.push_back(fmt::format("Each symbol is the worst of {}.", join(sides, " × ")));
    }
    if (layout.padding_from != 0 && layout.extents[2] == layout.pitch)
        phrases.push_back(fmt::format("From column {} on is padding.", layout.padding_from));
    return phrases;
}

std::vector<std::string> legend_of(const BufferMap& map, const Drawing& drawing, TextStyle style) {
    std::vector<std::string> items;
    const auto add = [&](Glyph glyph, const std::string& meaning) {
        items.push_back(coloured(glyph.text, glyph.colour, style) + " " + printable(meaning));
    };
    const bool is_output = map.argument->is_written();
    for (const auto& [mark, meaning] : {std::pair(CellMark::Right, is_output ? "right" : "as it was"),
                                        {CellMark::Wrong, is_output ? "wrong" : "changed"},
                                        {CellMark::Unwritten, "never written"}}) {
        if (map.count(mark) > 0)
            add(kMarkGlyphs[static_cast<size_t>(mark)], fmt::format("{} ({})", meaning, number_text(map.count(mark))));
    }
    const std::vector<int64_t>& outside = map.written_outside;
    const auto end = std::ranges::lower_bound(outside, 0);
    const auto add_outside = [&](auto first, auto last, const char* where) {
        if (first == last) return;
        const std::string span =
            last - first == 1 ? fmt::format("at {}", *first) : fmt::format("from {} to {}", *first, *(last - 1));
        add(kOutsideGlyph, fmt::format("written {} ({}{}, {})", where, with_commas(last - first),
                                       outside.size() == kMostTracedOverruns ? " or more" : "", span));
    };
    add_outside(outside.begin(), end, "before the start");
    add_outside(end, outside.end(), "past the end");
    if (drawing.has_borders) add(kBorderGlyph, "block border");
    const bool is_cut = map.traced && !map.replay->trace.buffers[*map.traced].has_all_writers;
    const std::string note = is_cut ? "too large to trace who wrote what" : drawing.lost_borders;
    if (!note.empty()) items.push_back(coloured("(" + note + ")", Colour::Faint, style));
    return items;
}

}  // namespace

std::string terminal_map(const BufferMap& map, TextStyle style) {
    const Drawing drawing = draw(map, kMapRoom, style);
    std::vector<std::string> lines;
    add_wrapped(heading_of(map, drawing), " ", lines);
    lines.insert(lines.end(), drawing.lines.begin(), drawing.lines.end());
    add_wrapped(legend_of(map, drawing, style), "   ", lines);
    if (const std::optional<std::string> pattern = recognise(map)) {
        const size_t first = lines.size();
        add_wrapped(split(*pattern, ' '), " ", lines);
        for (size_t line = first; line < lines.size(); ++line) lines[line] = coloured(lines[line], Colour::Bold, style);
    }
    return std::string(kMapIndent) + join(lines, "\n" + std::string(kMapIndent)) + "\n";
}

}  // namespace cugrade
