#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "grader/student/pictures/patterns.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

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

}  // namespace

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
        std::all_of(others.begin(), others.end(), [](const auto& other) { return other.second.is_nearly_all_bad(); });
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
    const bool all_round =
        std::all_of(sides.begin(), sides.end(), [](Tally side) { return 2 * side.bad > side.cells; });
    if (!all_round || inside.bad > 0 || inside.cells < kFewestInside) return std::nullopt;
    return fmt::format("Only the {}: everything further in is right.", map.layout.rank == 1 ? "two ends" : "border");
}

}  // namespace cugrade
