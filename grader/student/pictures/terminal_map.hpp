// An output as a few lines of text.
#pragma once

#include "grader/report/finding_text.hpp"
#include "grader/student/pictures/buffer_map.hpp"

namespace cugrade {

struct Glyph {
    std::string_view text;  // One column wide.
    Colour colour = Colour::Faint;
};

constexpr Glyph kMarkGlyphs[] = {{"·", Colour::Green}, {"░", Colour::Yellow}, {"x", Colour::Red}};  // By CellMark.
constexpr Glyph kOutsideGlyph = {"!", Colour::Red};
constexpr Glyph kBorderGlyph = {"│", Colour::Faint};

struct Drawing {
    std::vector<std::string> lines;
    Extents scale{1, 1, 1};  // The most cells that one mark stands for.
    bool has_borders = false;
    std::string lost_borders;  // Why some are not drawn.
};

// The marks alone: a line that wraps, a rectangle, or for three dimensions rectangles side by side.
Drawing draw(const BufferMap& map, size_t columns, TextStyle style);

constexpr size_t kMapColumns = 80;

// The marks with a heading, a legend and the pattern that they show, if any.
std::string terminal_map(const BufferMap& map, TextStyle style);

}  // namespace cugrade
