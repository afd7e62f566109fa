// Recognises the classic shapes of a wrong output.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "grader/student/pictures/buffer_map.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// The right values are there, in other places.

// Whether each cell holds the value that belongs in its source. A cell with no source is skipped, but most need one.
template <class Source>
bool is_moved(const BufferMap& map, Source source_of) {
    constexpr size_t kFewestValues = 4;  // With fewer, a match could be chance.
    std::set<double> misplaced;
    uint64_t skipped = 0;
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        const std::optional<uint64_t> source = source_of(cell);
        if (!source) {
            ++skipped;
        } else if (!map.holds_value_of(cell, *source)) {
            return false;
        } else if (map.marks[cell] == CellMark::Wrong && misplaced.size() < kFewestValues) {
            misplaced.insert(map.expected(map.layout.element_of(*source)));
        }
    }
    return misplaced.size() == kFewestValues && skipped < map.marks.size() / 2;
}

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

// The faults keep to one part of the output.

struct Tally {
    uint64_t cells = 0;
    uint64_t bad = 0;
    uint64_t written = 0;

    void add(const BufferMap& map, uint64_t cell) {
        ++cells;
        bad += map.marks[cell] != CellMark::Right ? 1 : 0;
        written += map.marks[cell] != CellMark::Unwritten ? 1 : 0;
    }
    // A wrong calculation now and then gives the right value.
    bool is_nearly_all_bad() const { return cells > 0 && 10 * bad >= 9 * cells; }
};

// The size of the box in the corner that the first cell's writer filled, if it wrote just that.
std::optional<Extents> first_tile(const BufferMap& map, const Extents& extents) {
    Extents tile{};
    uint64_t cells = 0;
    for (uint64_t cell = 0; cell < map.writers.size(); ++cell) {
        if (map.writers[cell] != map.writers[0]) continue;
        ++cells;
        const Extents place = place_in(extents, cell);
        for (size_t axis = 0; axis < tile.size(); ++axis) tile[axis] = std::max(tile[axis], place[axis] + 1);
    }
    if (map.writers[0] == kNoWriter || cells != tile[0] * tile[1] * tile[2]) return std::nullopt;
    return tile;
}

std::optional<std::string> partial_blocks_in(const BufferMap& map, const Extents& extents) {
    const std::optional<Extents> tile = first_tile(map, extents);
    const TracedLaunch* launch = map.launch_of(0);
    if (!tile || launch == nullptr) return std::nullopt;
    std::array<Tally, 3> beyond;
    std::map<Extents, WriterId> whole_tiles;
    std::set<WriterId> writers;
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        Extents place = place_in(extents, cell);
        bool is_whole = true;
        for (size_t axis = 0; axis < place.size(); ++axis) {
            place[axis] /= (*tile)[axis];
            if (place[axis] < extents[axis] / (*tile)[axis]) continue;
            is_whole = false;
            beyond[axis].add(map, cell);
        }
        if (map.writer_of(cell) != nullptr) writers.insert(map.writers[cell]);
        if (is_whole && (map.marks[cell] != CellMark::Right || map.writer_of(cell) == nullptr ||
                         whole_tiles.emplace(place, map.writers[cell]).first->second != map.writers[cell]))
            return std::nullopt;
    }
    // With one whole block, a grid that is always one block looks just the same.
    if (whole_tiles.size() < 2) return std::nullopt;
    for (const size_t axis : {2, 1, 0}) {
        if (!beyond[axis].is_nearly_all_bad()) continue;
        const bool is_missing = beyond[axis].written == 0;
        // So does a guard that stops one short, unless no block was launched for that last one.
        const uint64_t left_over = extents[axis] % (*tile)[axis];
        if (left_over == 1 && !(is_missing && writers.size() == volume(launch->grid))) continue;
        const bool is_flat = extents[2] == map.marks.size();
        constexpr const char* kUnits[] = {"plane", "row", "column"};
        return fmt::format(
            "Only the last, partial block{} is {}: the {} whole blocks are right, and {} in blocks of {} leave {} "
            "over.",
            is_flat ? "" : " along an edge", is_missing ? "missing" : "wrong", with_commas(std::ssize(whole_tiles)),
            count_of(extents[axis], is_flat ? "element" : kUnits[axis]),
            with_commas(static_cast<int64_t>((*tile)[axis])), with_commas(static_cast<int64_t>(left_over)));
    }
    return std::nullopt;
}

std::optional<std::string> only_first_block(const BufferMap& map) {
    const TracedWriter* writer = map.writer_of(0);
    const TracedLaunch* launch = map.launch_of(0);
    if (launch == nullptr || map.writers[0] == kNoWriter || (writer != nullptr && writer->block != 0))
        return std::nullopt;
    Tally first;
    Tally rest;
    std::map<WriterId, Tally> others;
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        (map.writers[cell] == map.writers[0] ? first : rest).add(map, cell);
        if (map.writers[cell] != map.writers[0]) others[map.writers[cell]].add(map, cell);
    }
    const bool all_others_fail =
        std::ranges::all_of(others, [](const auto& other) { return other.second.is_nearly_all_bad(); });
    // A smaller rest may be the partial block that a grid rounded down has lost.
    if (first.bad > 0 || rest.cells < first.cells || !all_others_fail) return std::nullopt;
    if (writer != nullptr && !others.contains(kNoWriter))
        return "Only the first block is right: what the others wrote is wrong.";
    if (others.size() > 1 || !others.contains(kNoWriter)) return std::nullopt;
    const uint64_t blocks = volume(launch->grid);
    // A block with threads to spare was held back by something other than its size.
    const bool is_full = first.cells >= volume(launch->block) || map.layout.rank > 1;
    if (!is_full || (writer == nullptr && first.cells > volume(launch->block))) return std::nullopt;
    const std::string cells = count_of(first.cells, map.layout.channels > 1 ? "pixel" : "element");
    if (writer == nullptr)
        return fmt::format(
            "Only the first block's part is written: several blocks wrote the same {}, and none the rest.", cells);
    if (blocks == 1) return fmt::format("Only the first block: the launch has no other, and it reaches {}.", cells);
    return fmt::format("Only the first block wrote anything, though the launch has {}.", count_of(blocks, "block"));
}

std::optional<std::string> only_partial_blocks(const BufferMap& map) {
    if (std::optional<std::string> sentence = partial_blocks_in(map, map.layout.extents)) return sentence;
    // A flat grid may run over a matrix.
    return map.layout.rank == 1 ? std::nullopt : partial_blocks_in(map, {1, 1, map.marks.size()});
}

std::optional<std::string> only_the_border(const BufferMap& map) {
    constexpr uint64_t kFewestInside = 4;
    const Extents& extents = map.layout.extents;
    Tally inside;
    std::vector<Tally> sides(2 * map.layout.rank);
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        const Extents place = place_in(extents, cell);
        bool is_inside = true;
        for (size_t side = 0; side < sides.size(); ++side) {
            const size_t axis = 2 - side / 2;
            if (place[axis] != (side % 2 == 0 ? 0 : extents[axis] - 1)) continue;
            is_inside = false;
            sides[side].add(map, cell);
        }
        if (is_inside) inside.add(map, cell);
    }
    const bool all_round = std::ranges::all_of(sides, [](Tally side) { return 2 * side.bad > side.cells; });
    if (!all_round || inside.bad > 0 || inside.cells < kFewestInside) return std::nullopt;
    return fmt::format("Only the {}: everything further in is right.", map.layout.rank == 1 ? "two ends" : "border");
}

// The values are nearly right.

template <class Holds>
bool all_wrong_elements(const BufferMap& map, Holds holds) {
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        for (uint64_t channel = 0; map.marks[cell] == CellMark::Wrong && channel < map.layout.channels; ++channel) {
            const uint64_t element = map.layout.element_of(cell) + channel;
            if (map.actual(element) != map.expected(element) &&
                !holds(cell, map.actual(element), map.expected(element)))
                return false;
        }
    }
    return true;
}

std::optional<std::string> rounded_reals(const BufferMap& map) {
    constexpr double kLargestShare = 1e-4;
    constexpr double kExactFloats = 1 << 24;
    // A sum that nearly cancels is small, but its error is as large as its neighbours'.
    std::vector<double> sizes;
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        const double size = std::abs(map.expected(map.layout.element_of(cell)));
        sizes.push_back(std::isfinite(size) ? size : 0);
    }
    const auto median = sizes.begin() + std::ssize(sizes) / 2;
    std::nth_element(sizes.begin(), median, sizes.end());
    double furthest = 0;
    const bool is_rounding = all_wrong_elements(map, [&](uint64_t, double actual, double expected) {
        // Whole numbers add exactly, so a sum that is off by one has lost a term.
        if (actual == std::round(actual) && expected == std::round(expected) && std::abs(expected) < kExactFloats)
            return false;
        furthest = std::max(furthest, std::abs(actual - expected));
        return std::abs(actual - expected) <= kLargestShare * std::max(std::abs(expected), *median) &&
               std::isfinite(expected);
    });
    if (!is_rounding) return std::nullopt;
    return fmt::format("Rounding only: every value is nearly right, and none is off by more than {:.2g}.", furthest);
}

// Among counts, or where blocks share a cell, a difference of one is a lost update. All of them off is an added one.
std::optional<std::string> rounded_pixels(const BufferMap& map) {
    constexpr uint64_t kFewestRounded = 8;
    const uint64_t wrong = map.count(CellMark::Wrong);
    if (size_of(map.argument->type) > 2 || wrong < kFewestRounded || wrong < map.marks.size() / 8 ||
        map.count(CellMark::Right) <= map.marks.size() / 16)
        return std::nullopt;
    for (const double error : {1, -1}) {
        if (all_wrong_elements(map, [&](uint64_t cell, double actual, double expected) {
                return actual - expected == error && map.writer_of(cell) != nullptr;
            }))
            return fmt::format("Rounding only: each wrong value is exactly 1 too {}.", error > 0 ? "high" : "low");
    }
    return std::nullopt;
}

std::optional<std::string> only_rounding(const BufferMap& map) {
    if (map.count(CellMark::Unwritten) > 0 || !map.written_outside.empty()) return std::nullopt;
    return is_real(map.argument->type) ? rounded_reals(map) : rounded_pixels(map);
}

}  // namespace

std::optional<std::string> recognise(const BufferMap& map) {
    if (!map.argument->is_written() || map.count(CellMark::Right) == map.marks.size()) return std::nullopt;
    for (const auto pattern : {transposed, transposed_in_tiles, shifted_by_one, only_first_block, only_partial_blocks,
                               only_the_border, only_rounding}) {
        if (std::optional<std::string> sentence = pattern(map)) return sentence;
    }
    return std::nullopt;
}

}  // namespace cugrade
