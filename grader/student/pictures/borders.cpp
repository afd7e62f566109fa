#include "grader/student/pictures/borders.hpp"

#include <algorithm>

namespace cugrade {
namespace {

// A hole in one block's part is no border.
Borders borders_in_line(const std::vector<WriterId>& writers) {
    Borders borders;
    for (uint64_t cell = 1; cell < writers.size(); ++cell) {
        if (writers[cell] == writers[cell - 1]) continue;
        const bool ends_hole =
            writers[cell - 1] == kNoWriter && (borders.empty() || writers[borders.back() - 1] == writers[cell]);
        if (!ends_hole) {
            borders.push_back(cell);
        } else if (!borders.empty()) {
            borders.pop_back();
        }
    }
    return borders;
}

std::optional<Borders> borders_along(const BufferMap& map, size_t axis) {
    struct Crossing {
        bool changes = false;
        bool parts_blocks = false;
        bool splits_block = false;
    };
    const Extents& extents = map.layout.extents;
    std::vector<Crossing> crossings(extents[axis]);
    for (uint64_t cell = 0; cell < map.writers.size(); ++cell) {
        const uint64_t place = place_in(extents, cell)[axis];
        if (place == 0) continue;
        const WriterId before = map.writers[cell - stride_in(extents, axis)];
        const WriterId here = map.writers[cell];
        if (before != here) crossings[place].changes = true;
        if (std::min(before, here) > kSeveralWriters)
            (before == here ? crossings[place].splits_block : crossings[place].parts_blocks) = true;
    }
    Borders borders;
    for (uint64_t place = 1; place < crossings.size(); ++place) {
        const Crossing& crossing = crossings[place];
        if (crossing.parts_blocks && crossing.splits_block) return std::nullopt;
        if (crossing.changes && !crossing.splits_block) borders.push_back(place);
    }
    return borders;
}

// Where a lone block with threads to spare stopped writing is not where it ends.
bool shows_no_block(const BufferMap& map) {
    const auto last = std::ranges::max_element(map.writers);
    const uint64_t written = map.writers.size() - std::ranges::count(map.writers, kNoWriter);
    const TracedLaunch* launch = map.launch_of(last - map.writers.begin());
    return static_cast<uint64_t>(std::ranges::count(map.writers, *last)) == written && launch != nullptr &&
           written < volume(launch->block);
}

}  // namespace

std::optional<std::array<Borders, 3>> block_borders(const BufferMap& map) {
    std::array<Borders, 3> borders;
    if (shows_no_block(map)) return borders;
    if (map.layout.extents[2] == map.writers.size()) {
        borders[2] = borders_in_line(map.writers);
        return borders;
    }
    for (size_t axis = 0; axis < borders.size(); ++axis) {
        std::optional<Borders> found = borders_along(map, axis);
        if (!found) return std::nullopt;
        borders[axis] = std::move(*found);
    }
    return borders;
}

std::vector<Bin> bins_of(uint64_t extent, const Borders& borders, uint64_t scale) {
    std::vector<Bin> bins;
    for (size_t part = 0; part <= borders.size(); ++part) {
        const uint64_t first = part == 0 ? 0 : borders[part - 1];
        const uint64_t end = part == borders.size() ? extent : borders[part];
        for (uint64_t begin = first; begin < end; begin += scale)
            bins.push_back({begin, std::min(begin + scale, end), part > 0 && begin == first});
    }
    return bins;
}

FittedAxis fit_axis(uint64_t extent, Borders borders, size_t room) {
    FittedAxis axis{.lost_borders = 2 * borders.size() + 1 > room};
    if (axis.lost_borders) borders.clear();
    // Blocks mostly measure a power of two.
    while (extent / axis.scale > room) axis.scale *= 2;
    for (;; axis.scale *= 2) {
        axis.bins = bins_of(extent, borders, axis.scale);
        axis.length = axis.bins.size() + borders.size();
        if (axis.length <= room) return axis;
    }
}

}  // namespace cugrade
