// The marks of a terminal map, without the words around them.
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

// A line that wraps, a rectangle, or for three dimensions rectangles side by side.
Drawing draw(const BufferMap& map, size_t columns, TextStyle style);

}  // namespace cugrade
