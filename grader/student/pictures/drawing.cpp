#include "grader/student/pictures/terminal_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/student/pictures/borders.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr size_t kMostRows = 9;
constexpr size_t kMostWrappedLines = 4;
constexpr size_t kMarksPerLine = 64;
constexpr size_t kMostPanels = 4;
constexpr Glyph kBlank = {" "};

using Glyphs = std::vector<Glyph>;

// Labels above a line of marks. One that would touch the last, or overrun its room, is left out.
struct Ruler {
    std::string text;

    bool put(size_t column, const std::string& label, size_t end) {
        if ((!text.empty() && column <= text.size()) || column + label.size() > end) return false;
        text.resize(column, ' ');
        text += label;
        return true;
    }
};

class MapDrawer {
public:
    MapDrawer(const BufferMap& map, size_t columns, TextStyle style) : map_(map), style_(style) {
        const Extents& extents = map.layout.extents;
        margin_ = std::to_string(extents[map.layout.rank == 1 ? 2 : 1] - 1).size();
        room_ = columns - margin_ - 1;
        const auto borders = block_borders(map);
        if (borders) borders_ = *borders;
        if (!borders) drawing_.lost_borders = "no borders: the blocks do not write rectangles";
    }

    Drawing draw() && {
        add_outside(true);
        map_.layout.rank == 1 ? draw_line() : draw_panels();
        return std::move(drawing_);
    }

private:
    Glyph worst(const Bin& planes, const Bin& rows, const Bin& columns) const {
        const Extents& extents = map_.layout.extents;
        CellMark mark = CellMark::Right;
        for (uint64_t plane = planes.begin; plane < planes.end; ++plane) {
            for (uint64_t row = rows.begin; row < rows.end; ++row) {
                const CellMark* first = &map_.marks[(plane * extents[1] + row) * extents[2]];
                mark = std::max(mark, *std::max_element(first + columns.begin, first + columns.end));
            }
        }
        return kMarkGlyphs[static_cast<size_t>(mark)];
    }

    void add_line(const std::string& label, Glyphs glyphs) {
        while (!glyphs.empty() && glyphs.back().text == kBlank.text) glyphs.pop_back();
        std::string line = coloured(fmt::format("{:>{}}", label, margin_), Colour::Faint, style_) + " ";
        for (auto glyph = glyphs.begin(); glyph != glyphs.end();) {
            const Colour colour = glyph->colour;
            std::string run;
            for (; glyph != glyphs.end() && glyph->colour == colour; ++glyph) run += glyph->text;
            line += coloured(run, colour, style_);
        }
        drawing_.lines.push_back(std::move(line));
    }

    void add_ruler(const Ruler& ruler) {
        if (!ruler.text.empty())
            drawing_.lines.push_back(std::string(margin_ + 1, ' ') + coloured(ruler.text, Colour::Faint, style_));
    }

    // As many marks as the stray writes would fill at this scale, within the room.
    Glyphs outside(bool before, size_t room) const {
        const std::vector<int64_t>& written = map_.written_outside;
        const uint64_t count = std::ranges::count_if(written, [&](int64_t at) { return (at < 0) == before; });
        const uint64_t area = drawing_.scale[0] * drawing_.scale[1] * drawing_.scale[2] * map_.layout.channels;
        return Glyphs(std::min<uint64_t>((count + area - 1) / area, room), kOutsideGlyph);
    }

    void add_outside(bool before, size_t room = 1) {
        if (Glyphs glyphs = outside(before, room); !glyphs.empty()) add_line("", std::move(glyphs));
    }

    // A part that fits on a line is not split between two.
    std::vector<std::vector<Bin>> wrap(const std::vector<Bin>& bins) const {
        std::vector<std::vector<Bin>> lines(1);
        size_t borders = 0;
        for (auto bin = bins.begin(); bin != bins.end(); ++bin) {
            const size_t part =
                bin->after_border ? std::ranges::find_if(bin + 1, bins.end(), &Bin::after_border) - bin : 1;
            const size_t marks = lines.back().size() + (part > kMarksPerLine ? 1 : part);
            borders += bin->after_border ? 1 : 0;
            if (!lines.back().empty() && (marks > kMarksPerLine || marks + borders + 2 > room_)) {
                lines.emplace_back();
                borders = 0;
            }
            lines.back().push_back(*bin);
        }
        return lines;
    }

    void label_block(const Bin& bin, size_t column, size_t end, Ruler& ruler) const {
        const TracedWriter* writer = map_.writer_of(bin.begin);
        if (map_.writers[bin.begin] == kSeveralWriters) ruler.put(column, "several blocks", end);
        if (writer != nullptr && !ruler.put(column, fmt::format("block {}", writer->block), end))
            ruler.put(column, std::to_string(writer->block), end);
    }

    void draw_line() {
        Borders& borders = borders_[2];
        if (borders.size() >= kMarksPerLine) {
            drawing_.lost_borders = "too many block borders to draw";
            borders.clear();
        }
        drawing_.has_borders = !borders.empty();
        const uint64_t cells = map_.marks.size();
        uint64_t& scale = drawing_.scale[2];
        while (cells / scale > kMostWrappedLines * kMarksPerLine ||
               wrap(bins_of(cells, borders, scale)).size() > kMostWrappedLines)
            scale *= 2;
        for (const std::vector<Bin>& line : wrap(bins_of(cells, borders, scale))) {
            Glyphs glyphs;
            Ruler ruler;
            for (auto bin = line.begin(); bin != line.end(); ++bin) {
                const bool starts_part = drawing_.has_borders && (bin->after_border || bin->begin == 0);
                if (starts_part || (drawing_.has_borders && glyphs.empty()))
                    glyphs.push_back(starts_part ? kBorderGlyph : kBlank);
                if (starts_part) {
                    const auto next = std::ranges::find_if(bin + 1, line.end(), &Bin::after_border);
                    label_block(*bin, glyphs.size(), next == line.end() ? room_ : glyphs.size() + (next - bin), ruler);
                }
                glyphs.push_back(worst({0, 1}, {0, 1}, *bin));
            }
            if (line.back().end == cells) {
                const Glyphs beyond = outside(false, std::min(room_ - glyphs.size(), kMarksPerLine));
                glyphs.insert(glyphs.end(), beyond.begin(), beyond.end());
            }
            add_ruler(ruler);
            add_line(std::to_string(line[0].begin), std::move(glyphs));
        }
    }

    static Glyphs row_of_panel(const FittedAxis& columns, bool is_spaced, const auto& glyph_for, bool is_border) {
        Glyphs glyphs;
        const auto put = [&](Glyph glyph) {
            if (is_spaced && !glyphs.empty()) glyphs.push_back(is_border ? Glyph{"─"} : kBlank);
            glyphs.push_back(glyph);
        };
        for (const Bin& bin : columns.bins) {
            if (bin.after_border) put(is_border ? Glyph{"┼"} : kBorderGlyph);
            put(is_border ? Glyph{"─"} : glyph_for(bin));
        }
        return glyphs;
    }

    Ruler column_ruler(const FittedAxis& columns, size_t step) const {
        constexpr size_t kBinsPerLabel = 16;
        const bool has_borders = columns.length > columns.bins.size();
        Ruler ruler;
        size_t column = 0;
        for (const Bin& bin : columns.bins) {
            column += bin.after_border ? step : 0;
            if (column == 0 || (has_borders ? bin.after_border : column % kBinsPerLabel == 0))
                ruler.put(column, std::to_string(bin.begin), room_);
            column += step;
        }
        return ruler;
    }

    Ruler plane_ruler(const FittedAxis& planes, size_t panel_width) const {
        Ruler ruler;
        for (size_t panel = 0; panel < planes.bins.size(); ++panel) {
            const auto [first, end, after_border] = planes.bins[panel];
            ruler.put(panel * panel_width,
                      end == first + 1 ? fmt::format("z {}", first) : fmt::format("z {}-{}", first, end - 1), room_);
        }
        return ruler;
    }

    void draw_panels() {
        constexpr size_t kGap = 2;
        const Extents& extents = map_.layout.extents;
        const FittedAxis planes = fit_axis(extents[0], {}, kMostPanels);
        const size_t panel_room = (room_ + kGap) / planes.bins.size() - kGap;
        const FittedAxis rows = fit_axis(extents[1], borders_[1], kMostRows);
        const FittedAxis columns = fit_axis(extents[2], borders_[2], panel_room);
        drawing_.scale = {planes.scale, rows.scale, columns.scale};
        drawing_.has_borders = rows.length > rows.bins.size() || columns.length > columns.bins.size();
        if (rows.lost_borders || columns.lost_borders) {
            drawing_.lost_borders = "too many block borders to draw";
            if (drawing_.has_borders) drawing_.lost_borders += rows.lost_borders ? " between rows" : " between columns";
        }
        // A character is twice as tall as it is wide.
        const size_t step = rows.scale <= columns.scale && 2 * columns.length <= panel_room ? 2 : 1;
        const size_t width = step * (columns.length - 1) + 1;
        const size_t label_width = 2 * std::to_string(extents[0]).size() + 3;
        const size_t panel_width = std::max(width, std::min(label_width, panel_room)) + kGap;
        add_ruler(map_.layout.rank == 3 ? plane_ruler(planes, panel_width) : column_ruler(columns, step));
        const auto add_row = [&](const Bin& row, bool is_border) {
            Glyphs glyphs;
            for (size_t panel = 0; panel < planes.bins.size(); ++panel) {
                const auto glyph_for = [&](const Bin& column) { return worst(planes.bins[panel], row, column); };
                const Glyphs part = row_of_panel(columns, step == 2, glyph_for, is_border);
                glyphs.resize(panel * panel_width, kBlank);
                glyphs.insert(glyphs.end(), part.begin(), part.end());
            }
            add_line(is_border ? "" : std::to_string(row.begin), std::move(glyphs));
        };
        for (const Bin& row : rows.bins) {
            if (row.after_border) add_row(row, true);
            add_row(row, false);
        }
        add_outside(false, width);
    }

    const BufferMap& map_;
    const TextStyle style_;
    size_t margin_ = 0;  // For the labels on the left.
    size_t room_ = 0;    // For the marks.
    std::array<Borders, 3> borders_;
    Drawing drawing_;
};

}  // namespace

Drawing draw(const BufferMap& map, size_t columns, TextStyle style) { return MapDrawer(map, columns, style).draw(); }

}  // namespace cugrade
