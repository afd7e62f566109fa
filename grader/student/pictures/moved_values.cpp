#include <fmt/core.h>

#include <set>

#include "grader/student/pictures/patterns.hpp"

namespace cugrade {
namespace {

// Whether each cell holds the value that belongs in its source. A cell with no source is let off, but most need one.
template <class Source>
bool is_moved(const BufferMap& map, Source source_of) {
    constexpr size_t kFewestValues = 4;  // With fewer, a match could be chance.
    std::set<double> misplaced;
    uint64_t let_off = 0;
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        const std::optional<uint64_t> source = source_of(cell);
        if (!source) {
            ++let_off;
        } else if (!map.holds_value_of(cell, *source)) {
            return false;
        } else if (map.marks[cell] == CellMark::Wrong && misplaced.size() < kFewestValues) {
            misplaced.insert(map.expected(map.layout.element_of(*source)));
        }
    }
    return misplaced.size() == kFewestValues && let_off < map.marks.size() / 2;
}

}  // namespace

std::optional<std::string> transposed(const BufferMap& map) {
    const uint64_t cells = map.marks.size();
    if (map.layout.rank == 3) return std::nullopt;
    const std::vector<uint64_t> sides = map.layout.rank == 2
                                            ? std::vector<uint64_t>{map.layout.extents[1], map.layout.extents[2]}
                                            : sizes_in(map.replay->task);
    for (const uint64_t side : sides) {
        if (cells % side == 0 &&
            is_moved(map, [&](uint64_t cell) { return cell % side * (cells / side) + cell / side; }))
            return "Transposed: all the right values are there, with rows and columns swapped.";
    }
    return std::nullopt;
}

std::optional<std::string> transposed_in_tiles(const BufferMap& map) {
    constexpr uint64_t kLargestTile = 64;
    const uint64_t rows = map.layout.extents[1];
    const uint64_t columns = map.layout.extents[2];
    for (uint64_t tile = 4; map.layout.rank == 2 && tile <= kLargestTile; tile *= 2) {
        const auto mirror = [&](uint64_t cell) -> std::optional<uint64_t> {
            const uint64_t down = cell / columns % tile;
            const uint64_t across = cell % columns % tile;
            const uint64_t row = cell / columns - down + across;
            const uint64_t column = cell % columns - across + down;
            return row < rows && column < columns ? std::optional(row * columns + column) : std::nullopt;
        };
        if (!is_moved(map, mirror)) continue;
        if (tile >= std::max(rows, columns))
            return "Transposed: row r, column c holds the value that belongs in row c, column r.";
        return fmt::format("Transposed in tiles: within each {0} × {0}, rows and columns are swapped.", tile);
    }
    return std::nullopt;
}

std::optional<std::string> shifted_by_one(const BufferMap& map) {
    constexpr const char* kDirections[][2] = {{"plane too far", "plane too near"},
                                              {"row too far down", "row too far up"},
                                              {"column too far right", "column too far left"},
                                              {"place too late", "place too early"}};
    const Extents& extents = map.layout.extents;
    for (const size_t axis : {2, 1, 0}) {
        for (const bool is_early : {false, true}) {
            const auto neighbour = [&](uint64_t cell) -> std::optional<uint64_t> {
                if (place_in(extents, cell)[axis] == (is_early ? extents[axis] - 1 : 0)) return std::nullopt;
                return is_early ? cell + stride_in(extents, axis) : cell - stride_in(extents, axis);
            };
            if (is_moved(map, neighbour)) {
                return fmt::format("Shifted by one: the right values are there, each one {}.",
                                   kDirections[map.layout.rank == 1 ? 3 : axis][is_early ? 1 : 0]);
            }
        }
    }
    return std::nullopt;
}

}  // namespace cugrade
