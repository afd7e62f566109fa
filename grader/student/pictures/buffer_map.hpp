// One argument after a replay, as a picture sees it: its shape, what became of each cell, and who wrote it.
#pragma once

#include "grader/student/pictures/replay.hpp"

namespace cugrade {

using Extents = std::array<uint64_t, 3>;  // Planes, rows and columns.

// A cell is an element, or a pixel with all its channels. Padding that was left alone has no cells.
struct Layout {
    size_t rank = 1;
    Extents extents{1, 1, 1};
    uint64_t channels = 1;
    uint64_t pitch = 1;         // Elements from one row to the next.
    uint64_t padding_from = 0;  // The place in a row, or 0 for none.

    uint64_t cells() const { return extents[0] * extents[1] * extents[2]; }
    uint64_t element_of(uint64_t cell) const { return cell / extents[2] * pitch + cell % extents[2] * channels; }
};

// Before any padding is found. `sizes` are those of sizes_in.
Layout declared_layout(const Argument& argument, const std::vector<uint64_t>& sizes);

Extents place_in(const Extents& extents, uint64_t cell);
uint64_t stride_in(const Extents& extents, size_t axis);

// From best to worst.
enum class CellMark : uint8_t { Right, Unwritten, Wrong };

// It refers to its replay.
struct BufferMap {
    const Replay* replay = nullptr;
    const Argument* argument = nullptr;
    const BufferImage* image = nullptr;
    Layout layout;
    std::optional<uint32_t> traced;  // The trace's buffer that is this one, or the student's copy of it.
    std::vector<CellMark> marks;     // By cell; empty if the buffer was not compared.
    std::vector<WriterId> writers;   // By cell.
    std::vector<int64_t> written_outside;

    uint64_t count(CellMark mark) const;
    // Whether the one cell holds what the other should.
    bool holds_value_of(uint64_t cell, uint64_t other) const;
    double actual(uint64_t element) const;
    double expected(uint64_t element) const;
    // Null unless exactly one block wrote it last.
    const TracedWriter* writer_of(uint64_t cell) const;
    const TracedLaunch* launch_of(uint64_t cell) const;  // That wrote it, or else the only one, or null.
};

BufferMap map_of(const Replay& replay, size_t argument);

// The first output with something wrong in or around it, or else the first such input.
std::optional<BufferMap> damaged_buffer(const Replay& replay);

// The values of the case's whole-number scalars, among which are a flat matrix's sides and a pitched image's width.
std::vector<uint64_t> sizes_in(const Case& task);

// One sentence on the classic shape of a wrong output, which starts with that pattern's name. A wrong name would send a
// student the wrong way, so a pattern is named only if every cell fits it, and so many do that it cannot be chance.
std::optional<std::string> recognise(const BufferMap& map);

}  // namespace cugrade
